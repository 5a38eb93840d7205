"""The registration: the first entry of every archive."""

import secrets
from collections.abc import Mapping
from importlib.metadata import version
from typing import Any

from answerprobe.archive import Draft, sha256
from answerprobe.records import Record


class RegisteredFile(Record):
    path: str
    """As the study names it, relative to the study file."""
    blob: str


class Registration(Record):
    method: str
    plan: dict[str, Any]
    files: tuple[RegisteredFile, ...]
    rules: dict[str, str]
    """The version of each set of rules that figures will rest on."""
    seed: str
    """Fixes the shuffled order of the work."""
    software: str
    libraries: dict[str, str]
    """The versions of the libraries whose data the rules draw on."""


def registration_draft(
    method: str,
    plan: dict[str, Any],
    files: Mapping[str, bytes],
    rules: dict[str, str],
    libraries: dict[str, str],
) -> Draft:
    registration = Registration(
        method=method,
        plan=plan,
        files=listed_files(files),
        rules=rules,
        seed=secrets.token_hex(16),
        software=software(),
        libraries=libraries,
    )
    return Draft("registration", registration.payload(), tuple(files.values()))


def listed_files(files: Mapping[str, bytes]) -> tuple[RegisteredFile, ...]:
    return tuple(RegisteredFile(path=path, blob=sha256(data)) for path, data in files.items())


def software() -> str:
    return f"answerprobe {version('answerprobe')}"
