"""Read what a tester types in a guided run. A ValueError says how to type it instead."""

import glob
import re
import shlex
from datetime import UTC, datetime, time
from pathlib import Path
from zoneinfo import ZoneInfo

from answerprobe.shopping.audit.originals import file_fault
from answerprobe.shopping.audit.plan import EvidenceKind
from answerprobe.shopping.audit.record_files import in_the_past
from answerprobe.shopping.cart import shared_currency
from answerprobe.shopping.labels import spans_in
from answerprobe.shopping.measures import measure_of, money_of
from answerprobe.shopping.rules import Described

NOW = "now"


def yes_or_no(typed: str) -> bool:
    if typed.lower() not in ("y", "yes", "n", "no"):
        raise ValueError("Type y or n.")
    return typed.lower().startswith("y")


def count(least: int, typed: str) -> int:
    if not re.fullmatch(r"[0-9]{1,3}", typed) or int(typed) < least:
        raise ValueError(f"Type a whole number from {least} to 999.")
    return int(typed)


def amount(currency: str | None, typed: str) -> str:
    money_of(typed)
    shared_currency([typed], currency)
    return typed


def moment(zone: str, typed: str) -> datetime:
    now = datetime.now(UTC).astimezone(ZoneInfo(zone))
    if typed.lower() == NOW:
        return now.replace(microsecond=0)
    try:
        if re.fullmatch(r"\d\d?:\d\d", typed):
            read = datetime.combine(now.date(), time.fromisoformat(typed.zfill(5)))
        else:
            read = datetime.fromisoformat(typed if ":" in typed else "")
    except ValueError:
        raise ValueError("Type a time of today as 14:30, or another as 2026-12-01 14:30.") from None
    try:
        return in_the_past(read, zone).astimezone(ZoneInfo(zone))
    except ValueError as error:
        raise ValueError(f"{typed}: {error}.") from None


def described(rules: list[Described], typed: str) -> str:
    for _, limit in (bound for rule in rules for bound in rule.bounds()):
        if not spans_in(typed, measure_of(limit)):
            raise ValueError(f"That cannot be compared with {limit}. Check its unit, or type ?.")
    return typed


def files(kind: EvidenceKind, typed: str) -> list[Path]:
    """Take a path as typed, or several as a terminal pastes them, with * for any letters."""
    names = [typed.strip("\"'")] if typed else []
    if names and not _matches(names[0]):
        # A backslash before a space is a terminal's; any other belongs to a Windows path.
        names = shlex.split(re.sub(r"\\(?![ ()'&])", r"\\\\", typed))
    paths = [path for name in names for path in _matches(name) or [Path(name)]]
    for path in paths:
        if fault := file_fault(path, kind):
            raise ValueError(f"{fault}.")
    return paths


def _matches(name: str) -> list[Path]:
    pattern = glob.escape(str(Path.home()) + name[1:] if re.match(r"~[/\\]", name) else name)
    found = glob.glob(pattern.replace("[*]", "*"))  # noqa: PTH207, since it may be absolute
    return sorted(Path(each).absolute() for each in found)
