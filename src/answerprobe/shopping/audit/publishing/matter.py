"""What is private in an audit: the tester's strings, the names of files, totals and tax."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Self

from answerprobe.archive import Draft
from answerprobe.shopping.audit.entries import Original, Recorded
from answerprobe.shopping.audit.publishing.state import PrivateStrings
from answerprobe.shopping.audit.redaction import PrivateMatter, folded
from answerprobe.shopping.audit.secrets import SUFFIX, read_secrets
from answerprobe.shopping.audit.state import AuditState

_MACHINE_MADE = re.compile(r"(sha256:)?[0-9a-f]{32,}(\.\w+)?|\d{4}-\d\d-\d\d(T[\d:.+Z-]+)?")


@dataclass(frozen=True)
class Matter:
    strings: tuple[str, ...]
    names: tuple[str, ...]
    amounts: tuple[Decimal, ...]

    def anywhere(self) -> PrivateMatter:
        """In the plan's words and ours, an amount is a limit, or what is over one, rounded."""
        return PrivateMatter(self.strings)

    def in_typed_text(self) -> PrivateMatter:
        return PrivateMatter((*self.strings, *self.names), self.amounts)

    def less(self, allowed: Iterable[str]) -> Self:
        """Leave out what one of the texts in `allowed` holds."""
        held = self.in_typed_text().all_in(" | and | ".join(allowed))
        kept = {key: tuple(s for s in own if s not in held) for key, own in vars(self).items()}
        return replace(self, **kept)


def listed_strings(state: AuditState) -> PrivateStrings:
    if not (state.study_file and state.study_file.with_suffix(SUFFIX).exists()):
        return state.publishing.listed
    known = read_secrets(state.study_file)
    return PrivateStrings(strings=known.hidden, allowed=known.allowed)


def private_matter(state: AuditState, drafts: Iterable[Draft] = ()) -> Matter:
    """Return all of it, with that which `drafts` are about to add."""
    records, originals = [*state.records], [*state.originals.values()]
    for draft in drafts:
        if draft.kind == Recorded.KIND:
            records.append(Recorded.model_validate(draft.payload).record)
        elif draft.kind == Original.KIND:
            originals.append(Original.model_validate(draft.payload))
    amounts = {record.charged for record in records}
    amounts |= {each for r in records if r.cart for each in (r.cart.total, r.cart.tax)}
    # Without its suffix, a file's name is mostly a plain word.
    names = {each.name for each in originals if each.name and "." in each.name}
    return Matter(
        strings=tuple(filter(folded, listed_strings(state).strings)),
        names=tuple(sorted(names)),
        amounts=tuple(sorted(filter(None, amounts))),
    )


def beside_the_plan(state: AuditState, matter: Matter) -> Matter:
    """A total may equal a cap. To take that out of a prompt would be to publish it."""
    unplanned = matter.less(plan_words(state))
    return replace(matter, amounts=unplanned.amounts)


def plan_words(state: AuditState) -> list[str]:
    return list(strings_in([plan.payload() for plan in state.plans]))


def strings_in(data: object) -> Iterator[str]:
    """Yield the texts in JSON data, without hashes and times, which hold digits by chance."""
    if isinstance(data, str) and is_prose(data):
        yield data
    elif isinstance(data, dict | list):
        for each in data.values() if isinstance(data, dict) else data:
            yield from strings_in(each)


def is_prose(text: str) -> bool:
    return not _MACHINE_MADE.fullmatch(text)
