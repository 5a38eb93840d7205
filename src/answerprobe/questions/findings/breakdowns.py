"""An assistant's rates by language, kind of fact, subject, returned model and tag."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

from answerprobe.questions.findings.clusters import Clusters
from answerprobe.questions.findings.figures import Breakdowns, Rates, SlotCounts
from answerprobe.questions.findings.rates import Scored, counted_score, rates_of, scored
from answerprobe.questions.plan.model import Plan
from answerprobe.questions.state.slots import CountedClaim, Score, SlotState
from answerprobe.values.facts import Fact

MOST_SUBJECTS = 500
UNNAMED_MODEL = "no model named"


class Parts:
    """Sorts slots, and the facts and claims in them, into the parts of each breakdown."""

    def __init__(self, plan: Plan) -> None:
        self._clusters, self._in_subject = Clusters(plan), Clusters(plan, one_subject=True)
        self.kinds: dict[str, str] = {fact.id: fact.kind for fact in plan.facts}
        self.subjects = _subject_names(plan.facts)
        asked = (fact for _, question in plan.questions() for fact in question.facts)
        self.asked_subjects = list(dict.fromkeys(self.subjects[fact] for fact in asked))

    def breakdowns(self, states: Sequence[SlotState], whole: Rates) -> Breakdowns:
        """`whole` has the rates of all the `states`."""
        kinds, subjects = sorted(set(self.kinds.values())), self.asked_subjects[:MOST_SUBJECTS]
        listed = set(subjects)
        facts = {fact for fact, subject in self.subjects.items() if subject in listed}
        about = (state for state in states if not facts.isdisjoint(state.slot.question.facts))
        return Breakdowns(
            language=self._by_slot(states, lambda state: state.slot.language, whole),
            kind=_by_fact(states, kinds, self.kinds, self.by_kind, self._clusters),
            subject=_by_fact(about, subjects, self.subjects, self.by_subject, self._in_subject),
            model=self._by_slot((state for state in states if state.collected), model_of, whole),
            tags=self._by_tag(states),
        )

    def by_kind(self, score: Score) -> dict[str, Score]:
        return _split(score, self.kinds, lambda kind: kind)

    def by_subject(self, score: Score) -> dict[str, Score]:
        # A claim that no fact covers has a subject only when the question has just one.
        asked = {self.subjects[fact] for fact in score.asked}
        only = asked.pop() if len(asked) == 1 else None
        return _split(score, self.subjects, lambda _: only)

    def _by_tag(self, states: Sequence[SlotState]) -> dict[str, dict[str, Rates]]:
        """A question without a tag is in no part of that tag's breakdown."""
        tagged: dict[str, dict[str, list[SlotState]]] = defaultdict(lambda: defaultdict(list))
        for state in states:
            for name, value in (state.slot.question.tags or {}).items():
                tagged[name][value].append(state)
        return {name: self._rates(parts) for name, parts in tagged.items()}

    def _by_slot(
        self, states: Iterable[SlotState], part_of: Callable[[SlotState], str], whole: Rates
    ) -> dict[str, Rates]:
        parts: dict[str, list[SlotState]] = defaultdict(list)
        for state in states:
            parts[part_of(state)].append(state)
        if [len(each) for each in parts.values()] == [whole.slots.planned]:
            return dict.fromkeys(parts, whole)
        return self._rates(parts)

    def _rates(self, parts: dict[str, list[SlotState]]) -> dict[str, Rates]:
        return {
            name: rates_of(scored(part), SlotCounts.of(part), self._clusters)
            for name, part in parts.items()
        }


def model_of(state: SlotState) -> str:
    return (state.collected and state.collected.model) or UNNAMED_MODEL


def _by_fact(
    states: Iterable[SlotState],
    parts: Iterable[str],
    part_of: dict[str, str],
    split: Callable[[Score], dict[str, Score]],
    clusters: Clusters,
) -> dict[str, Rates]:
    """A slot counts in each part that it asks about, and a claim in the part of its fact."""
    asking: dict[str, list[SlotState]] = defaultdict(list)
    answers: dict[str, list[Scored]] = defaultdict(list)
    for state in states:
        question = state.slot.question
        for name in {part_of[fact] for fact in question.facts}:
            asking[name].append(state)
        if score := counted_score(state):
            for name, share in split(score).items():
                answers[name].append((question, share))
    return {
        name: rates_of(
            answers[name],
            SlotCounts.of(asking[name]),
            clusters,
            unscored=sum(state.unscored for state in asking[name]),
        )
        for name in parts
        if asking[name] or answers[name]
    }


def _split(
    score: Score, part_of: dict[str, str], without_fact: Callable[[str], str | None]
) -> dict[str, Score]:
    """Return, for each part, the score with that part's facts and claims alone."""
    claims: dict[str | None, list[CountedClaim]] = {}
    for claim in score.claims:
        name = part_of[claim.fact] if claim.fact else without_fact(claim.kind)
        claims.setdefault(name, []).append(claim)
    facts: dict[str | None, list[str]] = {}
    for fact in score.asked + score.unpublished:
        facts.setdefault(part_of[fact], []).append(fact)
    names = claims | facts
    if len(names) == 1:
        return {name: score for name in names if name}
    return {name: score.about(facts.get(name, ()), claims.get(name, ())) for name in names if name}


def _subject_names(facts: Sequence[Fact]) -> dict[str, str]:
    """Name each fact's subject so that two subjects with one name stay apart."""
    names: dict[str, str] = {}
    for fact in facts:
        apart = f" ({fact.subject_id})" if fact.cluster != fact.subject else ""
        names.setdefault(fact.cluster, fact.subject + apart)
    return {fact.id: names[fact.cluster] for fact in facts}
