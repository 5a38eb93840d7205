"""The groups of topics in the language files, and what a clash within each group means."""

from typing import Literal, NamedTuple

from answerprobe.values.facts import Kind


class Group(NamedTuple):
    kinds: frozenset[Kind]
    """The kinds of value that the group's words tell apart."""
    unmarked: Literal["other", "aside", "doubt", "same"]
    """How to take a value with such a word when the fact names no member of the group."""
    usual: str | None = None
    """The member that goes without saying."""
    interchangeable: bool = False
    """People mix its members up, so a matching value counts under any of them."""


def _of(*kinds: Kind) -> frozenset[Kind]:
    return frozenset(kinds)


GROUPS = {
    "who": Group(_of("money"), "other", usual="adult"),
    "item": Group(_of("money", "hours", "phone", "email", "address"), "aside", usual="admission"),
    "trip": Group(_of("money", "quantity"), "same"),
    "vehicle": Group(_of("money"), "aside", usual="car"),
    "sale": Group(_of("money"), "doubt", usual="door"),
    "season": Group(_of("money", "hours"), "doubt"),
    "occasion": Group(_of("money", "hours"), "other"),
    "deadline": Group(_of("hours"), "other"),
    "line": Group(_of("phone", "email"), "other"),
    "measure": Group(_of("quantity"), "aside"),
    "event": Group(_of("date"), "aside", interchangeable=True),
    "count": Group(_of("number"), "aside"),
}
