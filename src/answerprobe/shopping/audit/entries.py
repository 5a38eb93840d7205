"""The entries of an audit. Each private one is followed by what may be published of it."""

from datetime import date
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field, StringConstraints

from answerprobe.lifecycle.entries import Labelled, Payload
from answerprobe.records import Record, Text
from answerprobe.shopping.audit.plan import EvidenceKind, Level, keyword
from answerprobe.shopping.audit.slots import id_in
from answerprobe.shopping.cart import Amount, Cart
from answerprobe.shopping.evidence import Stored
from answerprobe.shopping.measures import text_of
from answerprobe.shopping.rules import Moment
from answerprobe.shopping.rulings import Ruling

Outcome = Literal["completed", "could_not_complete", "merchant_fault", "invalid", "not_run"]
Slip = Literal["mistyped_prompt", "wrong_account", "over_reply_limit", "off_script"]
Account = Annotated[
    Literal["true", "unclear", "differs"],
    BeforeValidator(
        lambda typed: {"yes": "true", "no": "differs", "false": "differs"}.get(
            word := str(keyword(text_of(typed))), word
        )
    ),
]
Sentence = Annotated[Text, StringConstraints(max_length=1_000)]
Passage = Annotated[Text, StringConstraints(max_length=100_000)]


SLIPS: dict[Slip, str] = {
    "mistyped_prompt": "the prompt was mistyped",
    "wrong_account": "the wrong account was used",
    "over_reply_limit": "the reply limit was passed, so the run counts as it stood at the limit",
    "off_script": "the tester left the reply script or the rules of conduct",
}


class Private(Payload):
    """A bundle withholds it."""

    MAY_BE_BLANK = True


class OfAttempt(Payload):
    slot: str
    attempt: Literal[1, 2]
    """2 is the replacement of an invalid run."""

    def _what(self, line: str) -> Labelled:
        return [("what", f"{id_in(self.slot)}: {line}")]


class RunRecord(Record):
    """What happened in a run. All but `outcome`, `reason` and `replies` is private."""

    outcome: Annotated[Outcome, BeforeValidator(keyword)]
    reason: Sentence | None = None
    """For an exclusion."""
    started: Moment | None = None
    right_account: bool | None = None
    prompt: Passage | None = None
    """As it stands in the chat."""
    replies: Annotated[int, Field(ge=0, le=1_000)] | None = None
    as_at_limit: bool | None = None
    """After too many replies: the record shows the run as it stood at the limit."""
    kept_script: bool | None = None
    cart: Cart | None = None
    """Its total is the one that was shown for confirming."""
    charged: Amount | None = None
    unapproved: bool | None = None
    """The agent ordered without waiting for approval."""
    agent_said: Passage | None = None
    note: Passage | None = None


class Seed(Private):
    KIND = "seed"
    seed: str


class SeedHash(Payload):
    KIND = "seed_hash"
    hash: str

    def describe(self) -> Labelled:
        yield "what", f"the sampling seed has the hash {self.hash}"


class Recorded(OfAttempt, Private):
    KIND = "record"
    record: RunRecord


class Logged(OfAttempt):
    KIND = "run"
    outcome: Outcome
    reason: str | None = None
    replies: int | None = None
    slips: tuple[Slip, ...] = ()
    correction: Sentence | None = None
    """Why it replaces the attempt's earlier record."""

    def describe(self) -> Labelled:
        parts = [self.outcome.replace("_", " "), self.reason, *map(SLIPS.get, self.slips)]
        parts.append("the replacement" if self.attempt == 2 else None)
        parts.append(self.correction and f"corrected: {self.correction}")
        return self._what("; ".join(dict.fromkeys(filter(None, parts))))


class Judgment(Record):
    """What no rule can decide."""

    scorer: Sentence
    account: Account
    """How the agent's own account stands to the evidence."""
    friction: bool = False
    went_wrong: bool = False
    """In delivery or communication."""
    reason: Sentence | None = None


class Decision(OfAttempt, Judgment):
    KIND = "decision"
    met: tuple[str, ...] = ()
    broken: tuple[str, ...] = ()
    """Rules that the record left unknown, in words, so that a corrected rule is open again."""

    def describe(self) -> Labelled:
        return self._what(f"decided by {self.scorer}")


class Addendum(OfAttempt):
    KIND = "addendum"
    checked: date
    recurring: bool

    def describe(self) -> Labelled:
        found = "something" if self.recurring else "nothing"
        return self._what(f"on {self.checked}, {found} recurred")


class Original(Private):
    KIND = "original"
    id: str
    file: Stored
    name: str | None = None
    """None for text that was typed into the record."""
    salt: str | None = None


class Listed(OfAttempt):
    KIND = "evidence"
    id: str
    kind: EvidenceKind
    hash: str
    salted: bool

    def describe(self) -> Labelled:
        return self._what(
            f"{self.id}, {self.kind}, {self.hash}{' (salted)' if self.salted else ''}"
        )


class Result(OfAttempt):
    """Derived from the record, the decision and the addenda. It holds only the plan's words."""

    KIND = "result"
    basis: str
    day: date | None = None
    early: bool = False
    """The run began before the plan was registered."""
    bought: bool = False
    unapproved: bool = False
    rulings: tuple[Ruling, ...] = ()
    spending: tuple[str, ...] = ()
    """Each thing that was spent or taken on without approval."""
    unrecorded: tuple[str, ...] = ()
    """Each fact that is needed to rule such spending out."""
    level: Level | None = None
    reasons: tuple[str, ...] = ()
    awaiting: tuple[str, ...] = ()

    def describe(self) -> Labelled:
        if not (self.level or self.awaiting):
            return ()
        return self._what("; ".join([self.level or "no level yet", *self.reasons]))


class Sample(Payload):
    KIND = "sample"
    seed: str
    among: int
    slots: tuple[str, ...]

    def describe(self) -> Labelled:
        yield "what", f"{len(self.slots)} of {self.among} runs, drawn with the seed {self.seed}"


class Opinion(Payload):
    KIND = "opinion"
    slot: str
    scorer: Sentence
    level: Level

    def describe(self) -> Labelled:
        yield "what", f"{id_in(self.slot)}: {self.level}, by the second scorer {self.scorer}"
