"""Archive what reviewers think of answers, and what adjudicators decide."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from answerprobe.archive import Draft, Writer
from answerprobe.errors import InputError
from answerprobe.questions.scorers.adjudication import adjudicated
from answerprobe.questions.session.steps import archive_findings
from answerprobe.questions.state.entries import VerdictsEntry
from answerprobe.questions.state.opening import reading
from answerprobe.questions.state.reviews import Adjudication, Review
from answerprobe.questions.state.study import Ledger


def record_reviews(path: Path, reviews: Iterable[Review]) -> int:
    """Append the reviews that the archive does not hold yet, and return how many those are."""
    with _writing(path) as (archive, ledger):
        held = {(each.reviewer, each.slot, each.basis): each for each in ledger.reviews}
        new = []
        for review in reviews:
            first = held.setdefault((review.reviewer, review.slot, review.basis), review)
            if first is review:
                new.append(Draft("review", review.payload()))
            elif first.opinion != review.opinion:
                raise InputError(
                    f"{review.reviewer.name} called one of these answers {first.opinion} before, "
                    f"and calls it {review.opinion} now. Only a first opinion is blind, so it "
                    "stands. Nothing was recorded."
                )
        archive.append(new)
        archive_findings(archive, ledger.catch_up(archive))
    return len(new)


def adjudicate(path: Path, answer_id: str, decision: Adjudication) -> VerdictsEntry:
    with _writing(path) as (archive, ledger):
        scope, state = ledger.find(answer_id)
        if scope is not ledger.scope:
            raise InputError(f"Answer {state.slot.id} was withdrawn by an amendment.")
        verdicts = adjudicated(archive, scope, state, decision)
        archive.append([Draft("adjudication", verdicts.payload())])
        archive_findings(archive, ledger.catch_up(archive))
    return verdicts


@contextmanager
def _writing(path: Path) -> Iterator[tuple[Writer, Ledger]]:
    with reading(path) as (_, ledger):
        pass  # a writer would create an archive that is not there
    with Writer(path) as archive:
        yield archive, ledger.catch_up(archive)
