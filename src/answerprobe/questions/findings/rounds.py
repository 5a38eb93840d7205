"""Each round's leading figures, and two rounds side by side."""

from collections import defaultdict
from collections.abc import Iterator
from statistics import fmean

from answerprobe.errors import InputError
from answerprobe.questions.findings.assistants import AssistantFigures
from answerprobe.questions.findings.clusters import Cluster
from answerprobe.questions.findings.comparisons import tested
from answerprobe.questions.findings.earlier import before_changes
from answerprobe.questions.findings.figures import Comparison, Span
from answerprobe.questions.findings.labels import checked_samples
from answerprobe.questions.findings.model import AssistantRound, RoundSummary
from answerprobe.questions.findings.pairings import Pairing, Repeats, round_pairings
from answerprobe.questions.findings.rates import span_of
from answerprobe.questions.findings.sources import pools_of
from answerprobe.questions.state.study import QuestionState
from answerprobe.records import Record
from answerprobe.stats import Difference, difference


class ChangedQuestion(Record):
    id: str
    language: str
    text: str
    before: Span
    after: Span
    """Its share of facts stated rightly, with the undecided ones wrong and then right."""


class AssistantComparison(Record):
    id: str
    before: AssistantRound
    after: AssistantRound
    asked: Comparison | None
    """The later round less the earlier. None if no question has an answer in both."""
    cited: Difference | None
    better: tuple[ChangedQuestion, ...]
    worse: tuple[ChangedQuestion, ...]


class RoundComparison(Record):
    study: str
    before: int
    after: int
    assistants: tuple[AssistantComparison, ...]
    in_one_round: tuple[str, ...]
    """The assistants that only one of the two has."""


def rounds_of(study: QuestionState) -> Iterator[RoundSummary]:
    last: dict[str, object] = {}
    for round in study.each_round():
        figures = AssistantFigures(round.scope, study.archive, checked_samples(study, round.scope))
        unchanged = before_changes(study)
        before = AssistantFigures(unchanged, study.archive) if unchanged else None
        assistants = []
        for each in round.scope.plan.assistants:
            settled = [s.collected for s in figures.states[each.id] if s.collected and s.settled]
            models = tuple(sorted({own.model for own in settled if own.model}))
            seen = models, each.model_dump(exclude={"name", "terms_accepted"})
            assistants.append(
                AssistantRound(
                    id=each.id,
                    name=each.name or each.id,
                    **dict(figures.leading(each.id)),
                    models=models,
                    model_changed=bool(settled) and last.get(each.id, seen) != seen,
                    asked_before_changes=before.leading(each.id).asked if before else None,
                )
            )
            if settled:
                last[each.id] = seen
        times = [state.collected.at for state in study.slots.values() if state.collected]
        yield RoundSummary(
            number=round.number,
            first_collected=min(times, default=None),
            last_collected=max(times, default=None),
            assistants=tuple(assistants),
        )


def compare_rounds(study: QuestionState, before: int | None, after: int | None) -> RoundComparison:
    """By default `after` is the latest round, and `before` the one that it follows."""
    if len(study.rounds) < 2:
        raise InputError("The study has one round. Begin another with run or import --new-round.")
    after = len(study.rounds) if after is None else after
    before = after - 1 if before is None else before
    reviewed = {}
    for number in (before, after):
        with study.in_round(number):
            for id, checked in checked_samples(study, study.scope).items():
                reviewed[id, number] = checked, study.plan
    if before >= after:
        raise InputError("Name the earlier round first, and then a later one.")
    summaries = list(rounds_of(study))
    old, new = ({each.id: each for each in summaries[n - 1].assistants} for n in (before, after))
    pairings = list(round_pairings(study.rounds[after - 1], study.rounds[before - 1]))
    found = tested(pairings, lambda side: reviewed.get((side.assistant, side.round or 0)), None)
    by_assistant = {each.first.assistant: each for each in found}
    return RoundComparison(
        study=study.plan.name,
        before=before,
        after=after,
        assistants=tuple(
            AssistantComparison(
                id=(id := pairing.first.assistant),
                before=old[id],
                after=new[id],
                asked=by_assistant.get(id),
                cited=_cited(pairing) if old[id].cited and new[id].cited else None,
                better=tuple(
                    each for each in _changed(pairing) if each.after.low > each.before.high
                ),
                worse=tuple(
                    each for each in _changed(pairing) if each.after.high < each.before.low
                ),
            )
            for pairing in pairings
        ),
        in_one_round=tuple(sorted(old.keys() ^ new.keys())),
    )


def _changed(pairing: Pairing) -> Iterator[ChangedQuestion]:
    for pair in pairing.questions:
        after, before = (
            span_of(tally.right, tally.unknown["undecided"], tally.scored)
            for tally in (each.tally for each in pair)
        )
        if before and after and before != after:
            slot = pair[0].states[0].slot
            about = {"id": slot.question.id, "language": slot.language, "text": slot.question.text}
            yield ChangedQuestion(**about, before=before, after=after)


def _cited(pairing: Pairing) -> Difference | None:
    telling = {
        each.slot.id: bool(each.collected.cited)
        for side in (0, 1)
        for each in pools_of(s for pair in pairing.questions for s in pair[side].states).telling
    }

    def cites(own: Repeats) -> list[bool]:
        return [telling[each.slot.id] for each in own.states if each.slot.id in telling]

    pairs: dict[Cluster, list[tuple[float, float]]] = defaultdict(list)
    for first, second in pairing.questions:
        if (one := cites(first)) and (other := cites(second)):
            pairs[first.cluster].append((fmean(one), fmean(other)))
    return difference(pairs.values()) if pairs else None
