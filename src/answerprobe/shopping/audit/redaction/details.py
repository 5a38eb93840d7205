"""Find a tester's details beyond the exact strings and amounts that were listed or recorded."""

import re
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from itertools import chain

from answerprobe.shopping.audit.redaction.parts import Parts, words_in
from answerprobe.shopping.audit.redaction.secrets import (
    PrivateMatter,
    Secret,
    Span,
    folded,
    joined,
    plain_form,
    readings,
)
from answerprobe.shopping.audit.redaction.shapes import amounts_in, identifiers_in, states_in


class PersonalDetails(PrivateMatter):
    """Also finds the parts of `names`, and any amount or long number that `plan` does not state.

    Nothing more is found within an `allowed` text. With `in_plan`, the text is the plan's own, so
    its words stay whatever else they are. Without `by_shape`, no unlisted number is sought.
    """

    def __init__(
        self,
        strings: Iterable[str] = (),
        amounts: Iterable[Decimal] = (),
        *,
        names: Iterable[str] = (),
        plan: Iterable[str] = (),
        allowed: Iterable[str] = (),
        in_plan: bool = False,
        by_shape: bool = True,
    ) -> None:
        super().__init__(strings, amounts)
        stated = plain_form("\n".join(plan))
        ordinary = set(words_in(stated))
        self._parts = Parts(names, ordinary, public=ordinary if in_plan else set())
        self._amounts = {amount for amount, _ in amounts_in(stated)}
        self._identifiers = {folded(stated[start:end]) for start, end in identifiers_in(stated)}
        self._allowed, self._by_shape = PrivateMatter(allowed), by_shape

    def spans(self, text: str) -> list[Span]:
        # What is left must pass the same search, although its neighbours have changed.
        spans: list[Span] = []
        while more := super().spans(_blanked(text, spans)):
            spans = joined([*spans, *more])
        return spans

    def _found(self, text: str) -> Iterator[tuple[Secret, Span]]:
        yield from super()._found(text)
        allowed = self._allowed.spans(text)
        for plain, starts, ends in readings(text):
            lower = [text[at].islower() for at in starts]
            shaped = self._unstated(plain, lower) if self._by_shape else ()
            for first, last in chain(self._parts.spans(plain, lower), shaped):
                start, end = starts[first], ends[last - 1]
                if not any(left <= start and end <= right for left, right in allowed):
                    yield re.sub(r"\s+", " ", text[start:end]), (start, end)

    def _unstated(self, plain: str, lower: Sequence[bool]) -> Iterator[Span]:
        yield from states_in(plain, lower)
        stated = set()
        for amount, span in amounts_in(plain):
            if amount in self._amounts:
                stated.add(span)
            else:
                yield span
        for start, end in identifiers_in(plain):
            if (start, end) not in stated and folded(plain[start:end]) not in self._identifiers:
                yield start, end


def _blanked(text: str, spans: Iterable[Span]) -> str:
    letters = list(text)
    for start, end in spans:
        letters[start:end] = "[" * (end - start)
    return "".join(letters)
