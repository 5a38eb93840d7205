"""Hold a run to the study's budget."""

import asyncio
from collections import Counter, defaultdict
from decimal import Decimal
from typing import NamedTuple

from answerprobe.calling.meter import Meter

_FIRST_CALLS = 2
"""In flight at once, over all the models whose cost nothing has shown yet."""
_COSTS_PER_CALL = 2
"""A model gets one more call in flight for each so many costs that are known."""
_WORST_CASE = 30
"""A reply that uses all of a model's output costs about this many high estimates."""
_USUAL_ESTIMATE = Decimal("0.05")
"""Stands in for the high estimate of a model that has no price. It is never booked."""


class Permit(NamedTuple):
    meter: Meter
    costs_known: int
    """When the call began."""


class Budget:
    """Lets calls start side by side only as far as their costs can be foreseen."""

    def __init__(self, limit: Decimal | None, spent: Decimal, has_unknown: bool = False) -> None:
        self.limit = limit
        self.has_unknown = has_unknown
        """Whether it counts any call whose cost is unknown."""
        self._booked = spent
        self._unpriced: Counter[Meter] = Counter()
        self._in_flight: dict[Meter, list[int]] = defaultdict(list)
        self._settled = asyncio.Event()

    async def reserve(self, meter: Meter) -> Permit | None:
        """Wait until a call may start, or return None because the budget is spent."""
        while self.limit is not None:
            if (left := self.limit - self._spent()) <= 0:
                return None
            if self._has_room(meter) and sum(map(self._held_for, self._in_flight)) < left:
                break
            self._settled.clear()
            await self._settled.wait()
        self._in_flight[meter].append(meter.costs_known)
        return Permit(meter, meter.costs_known)

    def settle(self, permit: Permit, cost: Decimal | None) -> None:
        """End a call. One with neither cost nor estimate counts as its model's dearest."""
        self._in_flight[permit.meter].remove(permit.costs_known)
        self._unpriced[permit.meter] += cost is None
        self._booked += cost or 0
        self._settled.set()

    def _spent(self) -> Decimal:
        return self._booked + sum(calls * each.highest for each, calls in self._unpriced.items())

    def _evidence(self, meter: Meter) -> int:
        # Cheap calls end first, so those that overtook a call in flight say nothing about it.
        return min(self._in_flight[meter], default=meter.costs_known)

    def _has_room(self, meter: Meter) -> bool:
        if meter.is_capped:
            return True
        untried = (each for each in self._in_flight if not (each.costs_known or each.is_capped))
        first_calls = sum(len(self._in_flight[each]) for each in untried)
        if not meter.costs_known and first_calls >= _FIRST_CALLS:
            return False
        return len(self._in_flight[meter]) <= self._evidence(meter) // _COSTS_PER_CALL

    def _held_for(self, meter: Meter) -> Decimal:
        each = meter.highest if meter.has_price else max(meter.highest, _USUAL_ESTIMATE)
        if not meter.is_capped:
            # Slots are shuffled, so after n calls the next is the dearest yet one time in n + 1.
            each += each * _WORST_CASE / (self._evidence(meter) + 1)
        return each * len(self._in_flight[meter])
