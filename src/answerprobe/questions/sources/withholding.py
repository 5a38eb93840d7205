"""Keep a withheld answer's links and statements out of a bundle."""

from collections.abc import Container
from typing import Any

from answerprobe.questions.state.citations import citations_of
from answerprobe.questions.state.pages import ABOUT_PAGE
from answerprobe.questions.state.study import QuestionState


def with_pages_withheld(
    study: QuestionState, answers: Container[str], stand_ins: dict[int, dict[str, Any]]
) -> dict[int, dict[str, Any]]:
    """Add to the stand-ins of `answers` the pages that no other answer cites."""
    blank: dict[int, dict[str, Any]] = {}
    for round in study.each_round() if stand_ins else ():
        entries, needed = round.pages.entries, set[int]()
        for scope in round.scopes if entries else ():
            for state in (each for id, each in scope.slots.items() if id not in answers):
                urls = {each.url for each in citations_of(study, state).values()}
                needed.update(seq for url in urls for seq in entries.get(url, ()))
        blank |= {seq: {} for own in entries.values() for seq in own if seq not in needed}
    # The name of a request about a page is a hash of the statement, which could be guessed.
    return blank | {
        seq: {k: v for k, v in each.items() if k != "about" or not v.startswith(ABOUT_PAGE)}
        for seq, each in stand_ins.items()
    }
