"""The money that a study's calls have cost, as far as it is known."""

from collections import Counter, defaultdict
from decimal import Decimal

_Call = tuple[str, str, int]
"""Who was called, about which slot, and the attempt's number."""


class Spending:
    """A call counts at its reservation until its cost is known, and for good if it never is."""

    def __init__(self) -> None:
        self.dollars = Decimal(0)
        self.reserved = Decimal(0)
        """The part of `dollars` that only stands in for unknown costs."""
        self.unknown_calls = 0
        self.unpriced: Counter[str] = Counter()
        """For each assistant, the calls with neither a reservation nor a cost."""
        self.dearest: dict[str, Decimal] = defaultdict(Decimal)
        """For each assistant, the highest cost of a call."""
        self._open: dict[_Call, Decimal | None] = {}

    def begin(self, call: _Call, reserved: Decimal | None) -> None:
        self._open[call] = reserved
        self._count(call[0], reserved, 1)
        self._count_unknown(reserved, 1)

    def finish(self, call: _Call, cost: Decimal | None, is_partial: bool | None = None) -> None:
        """A partial cost holds the reservation, for the part of the call that is unknown."""
        if call not in self._open:
            return
        reserved = self._open.pop(call)
        if cost is not None:
            self._count(call[0], reserved, -1)
            self.dollars += cost
            self.dearest[call[0]] = max(self.dearest[call[0]], cost)
            if not is_partial:
                self._count_unknown(reserved, -1)

    def _count(self, assistant: str, dollars: Decimal | None, sign: int) -> None:
        if dollars is None:
            self.unpriced[assistant] += sign
        else:
            self.dollars += sign * dollars

    def _count_unknown(self, reserved: Decimal | None, sign: int) -> None:
        if reserved != 0:  # at a price of nothing, the cost is known
            self.unknown_calls += sign
            self.reserved += sign * (reserved or 0)
