"""Add up each assistant's slots."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from datetime import datetime
from fractions import Fraction
from functools import cached_property

from answerprobe.archive import Reader
from answerprobe.providers.conditions import Conditions
from answerprobe.providers.makers import maker_of
from answerprobe.questions.findings.breakdowns import Parts
from answerprobe.questions.findings.clusters import Clusters
from answerprobe.questions.findings.corrected import corrected_of
from answerprobe.questions.findings.figures import ClaimCounts, Corrected, ResultCounts, SlotCounts
from answerprobe.questions.findings.labels import Checked
from answerprobe.questions.findings.mentions import mentions_of
from answerprobe.questions.findings.model import AssistantFindings, Leading, ReturnedModel
from answerprobe.questions.findings.own_source import OwnSources
from answerprobe.questions.findings.rates import Tally, rates_of, repeatability, scored
from answerprobe.questions.findings.sources import cited_rate, sources_of
from answerprobe.questions.plan.sites import Groups
from answerprobe.questions.state.scope import Scope
from answerprobe.questions.state.slots import Collected, SlotState

_UNEVEN = Fraction(1, 10)


class AssistantFigures:
    """The assistants' figures under one plan, as amended or as registered."""

    def __init__(
        self, scope: Scope, archive: Reader, checked: Mapping[str, Checked] | None = None
    ) -> None:
        self._scope, self._archive, self._groups = scope, archive, Groups(scope.plan.sites)
        self._checked = checked or {}
        plan, states = scope.plan, scope.by_assistant()
        self._plan, self.states = plan, states
        self._clusters, self._own_sources = Clusters(plan), OwnSources(plan)
        self.parts = Parts(plan)
        self.slots = {assistant: SlotCounts.of(own) for assistant, own in states.items()}

    def of_all(self) -> dict[str, AssistantFindings]:
        return {each.id: self._of(each) for each in self._plan.assistants}

    def leading(self, assistant: str) -> Leading:
        states, slots = self.states[assistant], self.slots[assistant]
        return Leading(
            **dict(rates_of(scored(states), slots, self._clusters)),
            asked_span=Tally.of(states, self._plan).span,
            cited=cited_rate(states, self._clusters, slots.excluded),
            corrected=self._corrected(assistant),
        )

    def _of(self, conditions: Conditions) -> AssistantFindings:
        states, slots = self.states[conditions.id], self.slots[conditions.id]
        collected = [state.collected for state in states if state.collected]
        observed = [s.collected for s in states if s.collected and s.outcome == "observed"]
        searches = [each.searched for each in observed if each.searched is not None]
        answers = scored(states)
        claims = [claim for _, score in answers for claim in score.claims]
        rates = rates_of(answers, slots, self._clusters)
        return AssistantFindings(
            id=conditions.id,
            name=conditions.name or conditions.id,
            **dict(rates),
            conditions=conditions,
            sent=tuple({id(each.sent): each.sent for each in collected if each.sent}.values()),
            models=_models([s.collected for s in states if s.collected and s.settled]),
            corrected=self._corrected(conditions.id),
            imported=sum(each.imported for each in collected),
            replaced=sum(state.is_replaced for state in states),
            withheld=sum(state.withheld for state in states),
            before_registration=sum(
                s.collected.at < s.planned_at
                for s in states
                if s.collected and s.collected.imported
            ),
            searched=sum(searches) if searches else None,
            search_failed=sum(each.search_failed for each in observed),
            other_language=sum(score.other_language for _, score in answers),
            results=ResultCounts(**Counter[str](s.result for _, s in answers if s.result)),
            claims=ClaimCounts(**Counter[str](claim.verdict for claim in claims)),
            judged_claims=sum(claim.by == "judge" for claim in claims),
            adjudicated_claims=sum(claim.by == "adjudication" for claim in claims),
            undecided_answers=sum(bool(score.undecided) for _, score in answers),
            disputed=sum(state.score.disputed for state in states if state.score),
            by_scorer=_by_scorer(states),
            judged_by_its_maker=self._shares_a_maker(conditions),
            asked_span=Tally.of(states, self._plan).span,
            uneven_exclusions=self._is_uneven(conditions.id),
            repeatability=repeatability(states, self._clusters, slots.excluded),
            by=self.parts.breakdowns(states, rates),
            sources=sources_of(
                states, self._clusters, self._own_sources, self._groups, slots.excluded
            ),
            mentions=mentions_of(self._archive, self._scope, states, self._clusters),
        )

    def _corrected(self, assistant: str) -> Corrected | None:
        if (checked := self._checked.get(assistant)) is None:
            return None
        excluded = self.slots[assistant].excluded
        return corrected_of(self.states[assistant], checked, self._plan, self._clusters, excluded)

    def _shares_a_maker(self, assistant: Conditions) -> bool:
        maker = maker_of(assistant.model, assistant.name, assistant.id)
        return bool(maker) and maker in (maker_of(e.model) for e in self._plan.scoring_models())

    def _is_uneven(self, assistant: str) -> bool:
        shares = self._left_out
        return assistant in shares and shares[assistant] - min(shares.values()) >= _UNEVEN

    @cached_property
    def _left_out(self) -> dict[str, Fraction]:
        """For each assistant, the share of its tried slots that is in no rate."""
        return {
            assistant: 1 - Fraction(len(scored(self.states[assistant])), tried)
            for assistant, slots in self.slots.items()
            if (tried := slots.observed + slots.excluded)
        }


def _models(settled: Sequence[Collected]) -> tuple[ReturnedModel, ...]:
    times: dict[str | None, list[datetime]] = defaultdict(list)
    for each in sorted(settled, key=lambda each: each.at):
        times[each.model].append(each.at)
    return tuple(
        ReturnedModel(model=model, answers=len(at), first=at[0], last=at[-1])
        for model, at in times.items()
    )


def _by_scorer(states: Sequence[SlotState]) -> dict[str, dict[str, int]]:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for state in states:
        for scorer, opinion in state.score.opinions if state.score else ():
            counts[scorer][opinion or "none"] += 1
    return {scorer: dict(sorted(own.items())) for scorer, own in counts.items()}
