"""Which figures each slot is behind, so that a reader can get from a figure to its answers."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from answerprobe.questions.findings.breakdowns import Parts, model_of
from answerprobe.questions.findings.labels import checked_samples
from answerprobe.questions.findings.mentions import names_in
from answerprobe.questions.findings.own_source import OwnSources
from answerprobe.questions.findings.questions import standing
from answerprobe.questions.findings.rates import TRIALS, counted_score
from answerprobe.questions.findings.sources import pools_of
from answerprobe.questions.plan.sites import Groups
from answerprobe.questions.state.slots import Collected, Score, SlotState
from answerprobe.questions.state.study import QuestionState

_Tags = Iterator[tuple[str, str | None]]


class Tagger:
    def __init__(self, study: QuestionState) -> None:
        self._parts, self._own = Parts(study.plan), OwnSources(study.plan)
        self._study, self._groups = study, Groups(study.plan.sites)
        states = study.slots.values()
        self._results = Counter(_asking(s) for s in states if s.score and s.score.result)
        checked = checked_samples(study, study.scope).values()
        self._reviewed = {id for each in checked for id in each.labels}
        pools = [pools_of(own) for own in study.scope.by_assistant().values()]
        self._citing = {each.slot.id for pool in pools for each in pool.citing}
        self._fetching = {each.slot.id for pool in pools for each in pool.fetching}

    def tags(self, state: SlotState) -> dict[str, list[str]]:
        tags: dict[str, list[str]] = defaultdict(list)
        for name, value in dict.fromkeys(self._of_slot(state)):
            if value is not None:
                tags[name].append(value)
        return tags

    def _of_slot(self, state: SlotState) -> _Tags:
        slot = state.slot
        yield "assistant", slot.assistant.id
        yield "language", slot.language
        yield "question", slot.question.id
        yield from slot.question.tag_cells().items()
        yield "result", standing(state)
        yield "outcome", state.outcome
        yield "model", model_of(state) if state.collected else None
        for fact in slot.question.facts:
            yield "subject", self._parts.subjects[fact]
            yield "kind", self._parts.kinds[fact]
        if slot.id in self._reviewed:
            yield "counted in", "reviewed"
        if state.score and state.score.disputed:
            yield "counted in", "disputed"
        for scorer, opinion in state.score.opinions if state.score else ():
            yield f"result by {scorer}", opinion or "none"
        if (score := counted_score(state)) and state.collected:
            if score.undecided:
                yield "counted in", "undecided"
            yield from self._of_score(score)
            if not state.withheld:
                yield from self._of_sources(slot.id, state.collected, score)
            yield from self._of_names(state)
            if score.result and self._results[_asking(state)] > 1:
                yield "counted in", "repeatability"

    def _of_score(self, score: Score) -> _Tags:
        yield from (("verdict", claim.verdict) for claim in score.claims)
        yield from (("counted in", name) for name in _rates_counting(score))
        parts = {"kind": self._parts.by_kind(score), "subject": self._parts.by_subject(score)}
        for by, shares in parts.items():
            for part, share in shares.items():
                yield from ((f"{by} counted in {name}", part) for name in _rates_counting(share))

    def _of_sources(self, slot: str, collected: Collected, score: Score) -> _Tags:
        if collected.searched is not None:
            yield "counted in", "searched"
        if slot in self._citing:
            yield "counted in", "cited"
        for site in collected.cited.sites:
            yield from (("cites", "a page"), ("cited domain", site.domain), ("domain", site.domain))
            yield from (("cited group", group) for group in sorted(self._groups.of(site)))
        if slot in self._fetching:
            yield "counted in", "cited_of_fetched"
            yield from (("fetched domain", domain) for domain in collected.cited.domains)
            for site in collected.retrieved.sites if collected.retrieved else ():
                for tag in ("retrieved domain", "fetched domain", "domain"):
                    yield tag, site.domain
                yield from (("retrieved group", group) for group in sorted(self._groups.of(site)))
        for fact in score.asked:
            yield "own page", self._own.page(fact, collected)
            yield "own site", self._own.site(fact, collected)

    def _of_names(self, state: SlotState) -> _Tags:
        if names := names_in(self._study.archive, self._study.scope, state):
            yield "counted in", "mentions"
            for entity in names.ranks():
                yield from (("mentions", "any entity"), ("names", entity))
            yield from (("may name", entity) for entity in names.doubts())
            yield from (("question names", entity) for entity in sorted(names.prompted))


def _asking(state: SlotState) -> tuple[str, str, str]:
    return state.slot.assistant.id, state.slot.language, state.slot.question.id


def _rates_counting(score: Score) -> list[str]:
    return [name for name, trials in TRIALS.items() if next(trials(score), None)]
