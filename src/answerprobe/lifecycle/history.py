"""A study's history, told in the order of its chain."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from answerprobe.archive import Entry
from answerprobe.lifecycle.amending import effect_fields
from answerprobe.lifecycle.entries import Amendment
from answerprobe.lifecycle.state import StudyState, time_of
from answerprobe.rendering.layout import field_lines, page


@dataclass
class _Step:
    """An entry that describes itself, and those after it that are only counted."""

    first: Entry
    last: Entry
    fields: list[tuple[str, str]]
    counts: Counter[str] = field(default_factory=Counter)

    def lines(self) -> list[str]:
        first, last = self.first, self.last
        span = f"entry {first.seq}" if first is last else f"entries {first.seq} to {last.seq}"
        counts = ", ".join(f"{count:,} {name}" for name, count in (+self.counts).items())
        fields = [*self.fields, ("counts", counts), ("seal", last.hash)]
        return [
            f"{time_of(first):%Y-%m-%d %H:%M:%S} UTC  {first.kind}, {span}",
            *field_lines(fields),
        ]


def history_text(state: StudyState[Any]) -> str:
    """`state` must stand at the registration."""
    steps, ended = [_Step(state.last, state.last, list(state.registration.describe()))], True
    for entry, payload in state.replay():
        fields, counts = list(payload.describe()), payload.counts()
        if isinstance(payload, Amendment):
            fields += effect_fields(state, state.plan_of(payload.plan), payload.rules)
            fields.append(("its own seal", entry.hash))
        if not (fields or counts or payload.ENDS_STEP):
            continue
        # Such as one reviewer's opinions, which are counted and not listed one by one.
        repeats = counts and (entry.kind, fields) == (steps[-1].first.kind, steps[-1].fields)
        if ended or (fields and not repeats):
            steps.append(_Step(entry, entry, fields))
        steps[-1].last, ended = entry, payload.ENDS_STEP
        steps[-1].counts.update(counts)
    newest = ["Newest entry", *field_lines([("seal", state.seal)])]
    return page(*(step.lines() for step in steps), newest)
