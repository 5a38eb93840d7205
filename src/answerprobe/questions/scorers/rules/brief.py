"""What follows from a question and its facts alone, and so is worked out once for all answers."""

from collections import Counter
from collections.abc import Sequence
from datetime import date
from functools import lru_cache

from answerprobe.questions.scorers.rules.attribution.fit import Target
from answerprobe.questions.scorers.rules.attribution.subjects import SubjectNames
from answerprobe.questions.scorers.rules.finding import raised_in
from answerprobe.values.facts import Fact, Kind, asked_on
from answerprobe.values.references import reference_to
from answerprobe.values.text.answer import Answer, is_short
from answerprobe.values.text.language import Language

_MOST_FACTS_KEPT = 100


class Brief:
    """A question with the facts to check its answers against. Nothing may change it."""

    def __init__(
        self,
        question: Answer,
        answered_in: Language,
        facts: tuple[Fact, ...],
        wanted: frozenset[str],
        on: date | None,
    ) -> None:
        self.on = on
        self.question = question
        self.targets = self._targets(answered_in, facts, wanted)
        self.by_kind: dict[Kind, list[Target]] = {}
        for target in self.targets:
            self.by_kind.setdefault(target.fact.kind, []).append(target)
        asked = [target.fact for target in self.targets if target.asked]
        self.asked = {fact.id for fact in asked}
        self.expired = {target.fact.id for target in self.targets if not target.holds}
        self.names = SubjectNames(self.question, [target.fact for target in self.targets], asked)
        self.raised = raised_in(self.question, self.by_kind)

    def _targets(
        self, language: Language, facts: Sequence[Fact], wanted: frozenset[str]
    ) -> list[Target]:
        """Return the facts to check against. One that held replaces its versions that did not."""

        def identity(fact: Fact) -> tuple[str, str, str]:
            return fact.cluster, fact.label, fact.kind

        holding = {fact.id for fact in facts if self.on is None or fact.holds_on(self.on)}
        current = {identity(fact) for fact in facts if fact.id in holding}
        kept = [fact for fact in facts if fact.id in holding or identity(fact) not in current]
        wanted = wanted.union(asked_on(facts, wanted, self.on))
        kinds = Counter(fact.kind for fact in kept if fact.id in wanted)
        return [
            Target(
                reference_to(fact),
                self.question,
                language,
                asked=fact.id in wanted,
                alone=kinds[fact.kind] == 1,
                holds=fact.id in holding,
            )
            for fact in kept
        ]


_recent = lru_cache(maxsize=1 << 10)(Brief)


def brief_for(
    question: Answer,
    answered_in: Language,
    facts: tuple[Fact, ...],
    wanted: frozenset[str],
    on: date | None,
) -> Brief:
    """Return the brief. Only small ones are kept, which bounds the memory that they take."""
    small = is_short(question.source) and len(facts) <= _MOST_FACTS_KEPT
    return (_recent if small else Brief)(question, answered_in, facts, wanted, on)
