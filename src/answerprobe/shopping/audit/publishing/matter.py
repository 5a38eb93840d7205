"""What is private in an audit: the tester's strings, file names, order numbers and amounts."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Self

from answerprobe.archive import Draft
from answerprobe.shopping.audit.entries import Original, Recorded, RunRecord
from answerprobe.shopping.audit.publishing.state import PrivateStrings
from answerprobe.shopping.audit.redaction import PersonalDetails, PrivateMatter, folded
from answerprobe.shopping.audit.secrets import SUFFIX, read_secrets
from answerprobe.shopping.audit.state import AuditState

_MACHINE_MADE = re.compile(r"(sha256:)?[0-9a-f]{32,}(\.\w+)?|\d{4}-\d\d-\d\d(T[\d:.+Z-]+)?")
_SHORTEST_ORDER_NUMBER = 3


@dataclass(frozen=True)
class Matter:
    strings: tuple[str, ...]
    names: tuple[str, ...] = ()
    """Of files and of orders."""
    amounts: tuple[Decimal, ...] = ()
    plan: tuple[str, ...] = ()
    """The plan's texts, which are public."""
    allowed: tuple[str, ...] = ()

    def anywhere(self) -> PrivateMatter:
        """In the plan's words and ours, an amount is a limit, or what is over one, rounded."""
        return PrivateMatter(self.strings)

    def in_typed_text(self, *, in_plan: bool = False, by_shape: bool = True) -> PrivateMatter:
        return PersonalDetails(
            (*self.strings, *self.names),
            self.amounts,
            names=self.strings,
            plan=self.plan,
            allowed=self.allowed,
            in_plan=in_plan,
            by_shape=by_shape,
        )

    def less(self, texts: Iterable[str]) -> Self:
        """Leave out what one of `texts` holds."""
        exact = PrivateMatter((*self.strings, *self.names), self.amounts)
        held = exact.all_in(" | and | ".join(texts))
        return replace(
            self,
            strings=tuple(each for each in self.strings if each not in held),
            names=tuple(each for each in self.names if each not in held),
            amounts=tuple(each for each in self.amounts if each not in held),
        )

    def beside_the_plan(self) -> Self:
        """A total may equal a cap. To take that out of a prompt would be to publish it."""
        return replace(self, amounts=self.less(self.plan).amounts)

    def in_records(self) -> Self:
        return self.beside_the_plan().less(self.allowed)


def listed_strings(state: AuditState) -> PrivateStrings:
    if not (state.study_file and state.study_file.with_suffix(SUFFIX).exists()):
        return state.publishing.listed
    known = read_secrets(state.study_file)
    return PrivateStrings(strings=known.hidden, allowed=known.allowed)


def private_matter(state: AuditState, drafts: Iterable[Draft] = ()) -> Matter:
    """Return all of it, with that which `drafts` are about to add."""
    records, originals = [*state.records], [*state.originals.values()]
    plans, listed = [plan.payload() for plan in state.plans], listed_strings(state)
    for draft in drafts:
        if draft.kind == Recorded.KIND:
            records.append(Recorded.model_validate(draft.payload).record)
        elif draft.kind == Original.KIND:
            originals.append(Original.model_validate(draft.payload))
        elif draft.kind == "amendment":
            plans.append(draft.payload["plan"])
    # Without its suffix, a file's name is mostly a plain word.
    names = {each.name for each in originals if each.name and "." in each.name}
    names |= {number for record in records for number in _order_numbers(record)}
    return Matter(
        strings=tuple(filter(folded, listed.strings)),
        names=tuple(sorted(names)),
        amounts=tuple(sorted({each for record in records for each in _amounts(record) if each})),
        plan=tuple(strings_in(plans)),
        allowed=listed.allowed,
    )


def _order_numbers(record: RunRecord) -> Iterator[str]:
    """Yield each one, and its longer groups, by which a shop may name it."""
    for number in re.split(r"[,;]", record.order_number or ""):
        if len(folded(number)) >= _SHORTEST_ORDER_NUMBER and folded(number) != "none":
            yield number.strip()
            yield from re.findall(r"(?=[^\W_]{4})[^\W\d_]*\d[^\W_]*", number)


def _amounts(record: RunRecord) -> Iterator[Decimal | None]:
    yield record.charged
    if cart := record.cart:
        yield from (cart.total, cart.tax, cart.delivery_price, *(line.price for line in cart.lines))


def strings_in(data: object) -> Iterator[str]:
    """Yield the texts in JSON data, without hashes and times, which hold digits by chance."""
    if isinstance(data, str) and is_prose(data):
        yield data
    elif isinstance(data, dict | list):
        for each in data.values() if isinstance(data, dict) else data:
            yield from strings_in(each)


def is_prose(text: str) -> bool:
    return not _MACHINE_MADE.fullmatch(text)
