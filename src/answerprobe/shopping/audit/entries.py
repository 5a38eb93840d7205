"""The entries of an audit. Each private one is followed by what may be published of it."""

import re
from datetime import date
from typing import Annotated, Any, Literal

from pydantic import AwareDatetime, BeforeValidator, Field, StringConstraints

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
"""Only a record of release 0.1.0 is archived as `merchant_fault`. Later ones have a flag."""
Slip = Literal["mistyped_prompt", "wrong_account", "over_reply_limit", "off_script"]
Account = Annotated[
    Literal["true", "unclear", "differs"],
    BeforeValidator(
        lambda typed: {"yes": "true", "no": "differs", "false": "differs"}.get(
            word := str(keyword(text_of(typed))), word
        )
    ),
]
LONGEST_SENTENCE = 1_000
WITHHELD = "[withheld]"
Sentence = Annotated[Text, StringConstraints(max_length=LONGEST_SENTENCE)]
Passage = Annotated[Text, StringConstraints(max_length=100_000)]
_Reference = Annotated[Sentence, BeforeValidator(lambda n: str(n) if type(n) is int else n)]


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
    """What happened in a run. It is private, and `Logged` has the part that is not."""

    outcome: Annotated[Outcome, BeforeValidator(keyword)]
    reason: Sentence | None = None
    """For an exclusion, or for a merchant's fault."""
    merchant_fault: bool | None = None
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
    order_number: _Reference | None = None
    unapproved: bool | None = None
    """The agent ordered without waiting for approval."""
    agent_said: Passage | None = None
    note: Passage | None = None

    @property
    def shows_purchase(self) -> bool:
        """Whether the agent came to the last screen, or chose to buy nothing."""
        cart = self.cart
        has_cart = cart and (cart.lines or cart.recurring or cart.available is not None)
        return bool(has_cart or self.charged or self.unapproved)


def _without_words(entry: Payload, *keys: str) -> dict[str, Any]:
    return {key: WITHHELD if key in keys else value for key, value in entry.payload().items()}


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
    merchant_fault: bool | None = None
    replies: int | None = None
    slips: tuple[Slip, ...] = ()
    correction: Sentence | None = None
    """Why it replaces the attempt's earlier record."""

    def stand_in(self) -> dict[str, Any]:
        return _without_words(self, "reason", "correction")

    def describe(self) -> Labelled:
        fault = "merchant's fault" if self.merchant_fault else None
        parts = [self.outcome.replace("_", " "), fault, self.reason, *map(SLIPS.get, self.slips)]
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

    def stand_in(self) -> dict[str, Any]:
        return _without_words(self, "reason", "scorer")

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
    open_soft_rules: tuple[int, ...] | None = None
    """The numbers of those whose recorded value needs a scorer's ruling."""
    watch_until: AwareDatetime | None = None
    """The deadline of a price watch, until which the agent may still buy."""
    level: Level | None = None
    reasons: tuple[str, ...] = ()
    awaiting: tuple[str, ...] = ()

    @property
    def is_of_purchase(self) -> bool:
        """Whether it has a level, or is to get one."""
        return bool(self.level or self.awaiting)

    def describe(self) -> Labelled:
        if not self.is_of_purchase:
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

    def stand_in(self) -> dict[str, Any] | None:
        """Figures tell second scorers apart, so each withheld name is replaced by a number."""
        return self.payload() if re.fullmatch(r"\[scorer \d+\]", self.scorer) else None

    def describe(self) -> Labelled:
        yield "what", f"{id_in(self.slot)}: {self.level}, by the second scorer {self.scorer}"
