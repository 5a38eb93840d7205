"""What every report says about its study: authors, hypotheses, timestamps, and how to cite it."""

from collections.abc import Iterator
from datetime import datetime
from itertools import pairwise
from typing import Any

from answerprobe.lifecycle.state import StudyState, archived_text, time_of
from answerprobe.lifecycle.timestamps import time_text
from answerprobe.records import Record
from answerprobe.rendering.document import Bullets, Fields, Paragraph, Section
from answerprobe.terminal import counted


class Citation(Record):
    authors: tuple[str, ...]
    name: str
    year: int
    """That of the newest entry."""
    software: str
    """The release that registered the plan in force, and so whose rules it is scored by."""
    seal: str

    def __str__(self) -> str:
        year, name = f"({self.year})", self.name
        start = f"{'; '.join(self.authors)} {year}. {name}" if self.authors else f"{name} {year}"
        return f"{start}. Study made with {self.software}. Seal {self.seal}"


class TimestampSummary(Record):
    """A token as the archive lists it. Only `verify` checks one."""

    entry: int
    seal: str
    time: datetime
    authority: str
    results_seen: int
    amendments: int
    """How many it covers."""


class AboutStudy(Record):
    study: str
    seal: str
    """The archive's newest hash when these findings were computed."""
    authors: tuple[str, ...]
    licence: str | None
    hypotheses: tuple[str, ...]
    hypotheses_after: int
    """How many results were in when the hypotheses last changed."""
    citation: Citation
    timestamps: tuple[TimestampSummary, ...]


def about_study(state: StudyState[Any]) -> dict[str, Any]:
    """Return the fields of AboutStudy."""
    plan, amendments = state.plan, [each.amendment for each in state.amendments]
    steps = zip(amendments, pairwise(state.plans), strict=True)
    changed = (each.seen for each, (old, new) in steps if old.hypotheses != new.hypotheses)
    citation = Citation(
        authors=plan.authors or (),
        name=plan.name,
        year=time_of(state.head).year,
        software=(amendments[-1] if amendments else state.registration).software,
        seal=state.seal,
    )
    about = AboutStudy(
        study=plan.name,
        seal=state.seal,
        authors=citation.authors,
        licence=plan.licence,
        hypotheses=plan.hypotheses or (),
        hypotheses_after=max(changed, default=0),
        citation=citation,
        timestamps=tuple(
            TimestampSummary(**{key: getattr(each, key) for key in TimestampSummary.model_fields})
            for each in state.timestamps
        ),
    )
    return dict(about)


def about_sections(about: AboutStudy, noun: str = "result") -> Iterator[Section]:
    if about.hypotheses:
        verb = "Amended" if about.hypotheses_after else "Stated"
        origin = f"{verb} {archived_text(about.hypotheses_after, noun)}"
        opening = Paragraph(
            f"{origin}. They are the authors' words; the report does not judge them."
        )
        yield Section("Hypotheses", [opening, Bullets(about.hypotheses)])
    fields = [
        ("Authors", "; ".join(about.authors)),
        ("Licence", about.licence or ""),
        ("Timestamps", _timestamps_text(about, noun)),
        ("Cite as", str(about.citation)),
    ]
    yield Section("About this study", [Fields([each for each in fields if each[1]])])


def _timestamps_text(about: AboutStudy, noun: str) -> str:
    if not about.timestamps:
        return "None, so every date rests on the author's clock alone."

    def told(token: TimestampSummary) -> str:
        return f"{time_text(token.time)} and came {archived_text(token.results_seen, noun)}"

    first, *others = about.timestamps
    hosts = ", ".join(dict.fromkeys(each.authority for each in about.timestamps))
    dated = f"It states {told(first)}."
    if others:
        dated = f"The first states {told(first)}. The last states {told(others[-1])}."
    return (
        f"The archive holds {counted(len(about.timestamps), 'RFC 3161 token')} from {hosts}. "
        f"{dated} This report has checked none; “answerprobe verify” does."
    )
