"""Hold a run to the study's budget."""

import asyncio
from decimal import Decimal


class Budget:
    def __init__(self, limit: Decimal | None, spent: Decimal) -> None:
        self.limit = limit
        self._spent = spent
        self._reserved = Decimal(0)
        self._settled = asyncio.Event()

    async def reserve(self, estimate: Decimal) -> bool:
        """Set money aside for a call, or return False because the budget is spent."""
        # Calls in flight usually cost less than was set aside, so they are waited for.
        while self.limit is not None and self._spent + self._reserved >= self.limit:
            if self._spent >= self.limit:
                return False
            self._settled.clear()
            await self._settled.wait()
        self._reserved += estimate
        return True

    def settle(self, estimate: Decimal, cost: Decimal | None) -> None:
        """Replace a reservation by the cost. An unknown cost keeps it."""
        self._reserved -= estimate
        self._spent += estimate if cost is None else cost
        self._settled.set()
