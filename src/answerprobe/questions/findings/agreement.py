"""How far each reviewer agrees with the verdicts, as they were before any adjudication."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from answerprobe.questions.findings.clusters import Clusters, clustered
from answerprobe.questions.state.reviews import Opinion, Review, Reviewer, Sample
from answerprobe.questions.state.scope import Scope
from answerprobe.records import Record
from answerprobe.stats import Kappa, Rate, kappa


class Disagreement(Record):
    id: str
    assistant: str
    question: str
    ours: Opinion
    theirs: Opinion
    note: str | None


class Agreement(Record):
    reviewer: Reviewer
    samples: tuple[Sample, ...]
    outdated: int
    """Opinions that are left out, since an amendment changed or withdrew what they were about."""
    agreement: Rate
    kappa: Kappa
    confusion: dict[Opinion, dict[Opinion, int]]
    """By our result, then by the reviewer's."""
    disagreements: tuple[Disagreement, ...]


def agreements_of(scope: Scope, reviews: Iterable[Review]) -> Iterator[Agreement]:
    by_reviewer: dict[Reviewer, list[Review]] = defaultdict(list)
    for review in reviews:
        by_reviewer[review.reviewer].append(review)
    for reviewer, own in by_reviewer.items():
        yield _agreement(scope, reviewer, own)


def _agreement(scope: Scope, reviewer: Reviewer, reviews: list[Review]) -> Agreement:
    clusters, counts, disagreements = Clusters(scope.plan), [], []
    pairs: dict[str, tuple[Opinion, Opinion]] = {}
    for review in reviews:
        ours = _ours(scope, review)
        if ours is None or review.slot in pairs:
            continue
        slot = scope.slots[review.slot].slot
        pairs[slot.id] = ours, review.opinion
        counts.append((clusters.of(slot.question), ours == review.opinion, 1))
        if ours != review.opinion:
            about = {"id": slot.id, "assistant": slot.assistant.id, "question": slot.question.id}
            opinions = {"ours": ours, "theirs": review.opinion, "note": review.note}
            disagreements.append(Disagreement.model_validate(about | opinions))
    confusion: dict[Opinion, dict[Opinion, int]] = defaultdict(dict)
    for (ours, theirs), count in sorted(Counter(pairs.values()).items()):
        confusion[ours][theirs] = count
    agreement = clustered(counts, 0)
    return Agreement(
        reviewer=reviewer,
        samples=tuple(dict.fromkeys(review.sample for review in reviews if review.sample)),
        outdated=len(reviews) - len(pairs),
        agreement=agreement,
        kappa=kappa(list(pairs.values()), agreement),
        confusion=confusion,
        disagreements=tuple(disagreements),
    )


def _ours(scope: Scope, review: Review) -> Opinion | None:
    state = scope.slots.get(review.slot)
    if state is None or state.score is None or not scope.label_holds(review.slot, review.basis):
        return None
    score = state.overruled or state.score
    return "refused" if score.refused else score.result
