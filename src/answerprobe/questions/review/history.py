"""A study's history, told in the order of its chain."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from answerprobe.archive import WITHHOLDING, Entry, Reader
from answerprobe.questions.review.wording import effect_lines
from answerprobe.questions.state.study import Ledger
from answerprobe.rendering.layout import field as line
from answerprobe.rendering.layout import page
from answerprobe.terminal import counted

_OPENING = ("registration", "run", "import", "amendment", "review", "adjudication", WITHHOLDING)


@dataclass
class _Event:
    """An entry that opens something, and all that follows until the next one."""

    first: Entry
    last: Entry
    kinds: Counter[str] = field(default_factory=Counter)
    outcomes: Counter[str] = field(default_factory=Counter)

    @property
    def payload(self) -> dict[str, Any]:
        return self.first.payload or {}


def history_text(archive: Reader, ledger: Ledger) -> str:
    return page(*(_told(event, ledger) for event in _events(archive, ledger.last.seq)))


def _events(archive: Reader, last: int) -> Iterator[_Event]:
    event = None
    for entry in archive.entries():
        if entry.seq > last:
            break
        if event is None or _opens(entry, event):
            yield from [event] if event else ()
            event = _Event(entry, entry)
        event.last = entry
        event.kinds[entry.kind] += 1
        if entry.kind == "reading" and entry.payload:
            event.outcomes[entry.payload["reading"]["outcome"]] += 1
    yield from [event] if event else ()


def _opens(entry: Entry, event: _Event) -> bool:
    if entry.kind == event.last.kind == "review":
        return bool((entry.payload or {})["reviewer"] != event.payload["reviewer"])
    return entry.kind in _OPENING or event.last.kind == "findings"


def _told(event: _Event, ledger: Ledger) -> list[str]:
    first, last, kinds = event.first, event.last, event.kinds
    title = first.kind if first.kind in _OPENING else "scoring"
    span = f"entry {first.seq}" if first is last else f"entries {first.seq} to {last.seq}"
    counts = {
        "attempts": ", ".join(f"{n:,} {word}" for word, n in sorted(event.outcomes.items())),
        "interrupted": max(0, kinds["intent"] - kinds["attempt"]),
        "judge calls": kinds["judge_intent"],
        "read again": kinds["rereading"],
        "scored": kinds["verdicts"],
    }
    return [
        f"{datetime.fromisoformat(first.time):%Y-%m-%d %H:%M:%S} UTC  {title}, {span}",
        *_particulars(event, ledger),
        *(line(label, str(count)) for label, count in counts.items() if count),
        line("seal", last.hash),
    ]


def _particulars(event: _Event, ledger: Ledger) -> list[str]:
    kind, payload = event.first.kind, event.payload
    if kind == "registration":
        scope = ledger.scopes[0]
        sizes = f"{counted(len(scope.slots), 'slot')}, {counted(len(scope.plan.facts), 'fact')}"
        return [line("plan", f"{scope.plan.name}: {sizes}"), line("by", payload["software"])]
    if kind == "amendment":
        each = next(each for each in ledger.amendments if each.seal == event.first.hash)
        told = effect_lines(each.effect, each.amendment.seen)
        return [line("reason", each.amendment.reason), *told, line("its own seal", each.seal)]
    if kind == "run":
        return [line("by", ", ".join(payload["software"]))]
    if kind == "review":
        return [line("by", _who(payload["reviewer"])), line("answers", str(event.kinds[kind]))]
    if kind == "adjudication":
        decision = payload["adjudication"]
        return [
            line("by", _who(decision["adjudicator"])),
            line("answer", f"{payload['slot']}: {decision['verdict']}"),
            line("reason", decision["reason"]),
        ]
    if kind == WITHHOLDING:
        return [line("entries", f"{len(payload['entries']):,}"), line("reason", payload["reason"])]
    return []


def _who(reviewer: dict[str, str]) -> str:
    return f"{reviewer['name']} (a {reviewer['by']})"
