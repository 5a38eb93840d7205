"""The link from a figure to the answers that it counts.

A link names a figure of `figure_titles.py` and may narrow it by tags. The page holds the counts
of those figures alone that some link names.
"""

from collections.abc import Sequence
from typing import NamedTuple, Self
from urllib.parse import unquote

from answerprobe.questions.findings.figures import Comparison, Side
from answerprobe.rendering.document import Filter

MOST_ANSWERS = 10_000
"""A page holds this many of the answers in force, and as many of all others."""
NOW, REGISTERED, BEFORE = "", "registered", "before"
"""Views of the study: as it stands, as registered, and before the author's changes."""


class Figure(NamedTuple):
    name: str
    about: tuple[str, ...] = ()
    """What it is of, such as a domain, an entity or a reviewer."""
    view: str = NOW

    @property
    def key(self) -> str:
        name = f"{self.view}.{self.name}" if self.view else self.name
        about = (each.replace("%", "%25").replace("~", "%7E") for each in self.about)
        return "~".join((name, *about))

    @classmethod
    def of(cls, key: str) -> Self:
        first, *about = key.split("~")
        view, _, name = first.rpartition(".")
        return cls(name, tuple(map(unquote, about)), view)


def round_view(number: int) -> str:
    return f"round{number}"


def link(name: str, *about: str, view: str = NOW, **tags: str | Sequence[str]) -> Filter:
    """For example `link("asked", assistant=id)`, or `link("left_out", assistant=id)`."""
    return {"figure": Figure(name, about, view).key, **tags}


def comparison_link(each: Comparison, side: Side | None = None, view: str = NOW) -> Filter:
    """Lead to the answers to the paired questions: those of both sides, or of one."""
    both, shown = (each.first, each.second), [side] if side else [each.first, each.second]
    name = "paired_languages" if each.first.language else "paired"
    name += "_corrected" if each.corrected else ""
    tags = {"assistant": list(dict.fromkeys(one.assistant for one in shown))}
    if each.first.language:
        tags["language"] = [one.language or "" for one in shown]
    return link(name, *(one.language or one.assistant for one in both), view=view, **tags)


def answer_link(id: str) -> Filter:
    return {"id": id}
