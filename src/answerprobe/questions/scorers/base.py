"""What a scorer is given, and what it provides."""

from abc import abstractmethod
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import date
from typing import ClassVar, Literal, Protocol, Self

from answerprobe.providers.conditions import Conditions
from answerprobe.questions.claims import Assessment, Claim, Result
from answerprobe.questions.scorers.results import with_claims
from answerprobe.records import Record
from answerprobe.values.facts import Fact, Verdict, asked_on
from answerprobe.values.text.own_language import LanguageFile

BareResult = Literal[Result, "refused"]
"""What a scorer can say of one fact without quoting the answer."""


class ScorerError(Exception):
    """This one answer stays unscored, and the message says why."""


@dataclass(eq=False)
class ReplyNeeded(Exception):
    """A scorer cannot go on until its model has replied to a message."""

    about: str
    """Names the request among the answer's, so that its reply is found again."""
    message: Callable[[], str]
    problem: str | None = None
    """What was wrong with the last reply, if there was one."""


@dataclass(frozen=True, kw_only=True)
class Case:
    """An answer with all that it is held against. It does not name the assistant."""

    question: str
    answer: str
    language: str
    facts: tuple[Fact, ...]
    """All facts of the question's subjects that held on the answer's date."""
    asked: tuple[str, ...]
    """The ids of those that the question asks for."""
    claims: tuple[Claim, ...] = ()
    """What earlier scorers found."""
    refused: bool = False
    """Whether they took the answer for a refusal."""
    day: date
    outdated: tuple[Fact, ...] = ()
    """The subjects' facts that did not hold on that day."""
    asks: tuple[str, ...] = ()
    """The ids that the question names, whether their facts held or not."""
    language_file: LanguageFile | None = None
    """The study's own for the language, if it has one."""

    @classmethod
    def of(
        cls,
        question: str,
        answer: str,
        language: str,
        facts: Sequence[Fact],
        asks: Sequence[str],
        day: date,
        language_file: LanguageFile | None = None,
    ) -> Self:
        return cls(
            question=question,
            answer=answer,
            language=language,
            facts=tuple(fact for fact in facts if fact.holds_on(day)),
            asked=asked_on(facts, asks, day),
            day=day,
            outdated=tuple(fact for fact in facts if not fact.holds_on(day)),
            asks=tuple(asks),
            language_file=language_file,
        )

    def about(self, fact: str) -> Self:
        """Return the case as if it asked for one fact alone, which then comes first."""
        return replace(
            self, asked=(fact,), facts=tuple(sorted(self.facts, key=lambda f: f.id != fact))
        )

    def assess(
        self,
        claims: Iterable[Claim],
        unattempted: Collection[str] = (),
        about: Collection[str] | None = None,
    ) -> Assessment:
        """Return what claims come to. `about` has the facts that they speak for, if not all."""
        asked = tuple(fact for fact in self.asked if about is None or fact in about)
        blank = Assessment(
            result="unverifiable" if self.asks else None,
            asked=asked,
            unattempted=tuple(fact for fact in asked if fact in unattempted),
            unpublished=tuple(fact.id for fact in self.facts if not fact.published),
        )
        found = with_claims(blank, claims, {*self.asks, *self.asked})
        held = asked_on([*self.facts, *self.outdated], self.asks, self.day)
        # Nobody can tell whether a fact was attempted that had expired.
        if found.result == "not_attempted" and (not asked or len(held) < len(self.asks)):
            return found.model_copy(update={"result": "unverifiable"})
        return found


class Resources(Protocol):
    """What a scorer may draw on beside the case."""

    def reply(self, about: str) -> str | None:
        """Return the newest archived reply to a request about this answer."""

    def file(self, name: str, hash: str | None) -> str:
        """Return a registered file's text, or raise ScorerError."""


class Scorer(Record):
    """An entry of a study's `scorers`: its registered settings, and how it scores."""

    IS_REPEATABLE: ClassVar[bool] = True
    """Whether `verify` may run it. If not, its verdicts are taken as archived."""

    use: str
    decides: Literal["open"] | None = None
    """With "open", it settles only the facts that no earlier scorer decided."""
    file_hash: str | None = None
    """That of its `file`, filled in when the study is read."""

    @abstractmethod
    def score(self, case: Case, resources: Resources) -> Assessment | None:
        """Return its verdicts, or None to pass. It may raise ScorerError or ReplyNeeded."""

    @abstractmethod
    def describe(self) -> str:
        """Name it for a report, as in "scored by ..."."""

    def file(self) -> str | None:
        """Return the file that is registered with it, relative to the study file."""
        return None

    def file_mistakes(self, text: str) -> Iterable[str]:
        return ()

    def callee(self, id: str) -> Conditions | None:
        """Return the model that it asks."""
        return None

    def messages(self, case: Case, resources: Resources) -> list[str]:
        """Return what it would send to that model, for an estimate of the cost."""
        return []


def possible_verdicts(fact: Fact | None) -> tuple[Verdict, ...]:
    if fact is None:
        return ("unverifiable",)
    return "correct", "incorrect" if fact.published else "invented", "unverifiable"
