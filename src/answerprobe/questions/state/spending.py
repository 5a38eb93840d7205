"""The money that a study's calls have cost, as far as it is known."""

from collections import Counter, defaultdict
from decimal import Decimal

_Call = tuple[str, str, int]
"""Who was called, about which slot, and the attempt's number."""


class Spending:
    """A call counts at its reservation until its cost is known, and for good if it never is."""

    def __init__(self) -> None:
        self.dollars = Decimal(0)
        self.unpriced: Counter[str] = Counter()
        """For each assistant, the calls with neither a reservation nor a cost."""
        self.dearest: dict[str, Decimal] = defaultdict(Decimal)
        """For each assistant, the highest cost of a call."""
        self._open: dict[_Call, tuple[str, Decimal | None]] = {}

    def begin(self, call: _Call, reserved: Decimal | None) -> None:
        self._open[call] = call[0], reserved
        self._count(*self._open[call], 1)

    def finish(self, call: _Call, cost: Decimal | None) -> None:
        begun = self._open.pop(call, None)
        if begun and cost is not None:
            self._count(*begun, -1)
            self.dollars += cost
            self.dearest[call[0]] = max(self.dearest[call[0]], cost)

    def _count(self, assistant: str, dollars: Decimal | None, sign: int) -> None:
        if dollars is None:
            self.unpriced[assistant] += sign
        else:
            self.dollars += sign * dollars
