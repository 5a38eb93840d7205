"""Count the shop's orders before each piece of work, and stop the round once they have risen."""

from answerprobe.errors import InputError
from answerprobe.shopping.checkout.driving.shop import Fault, Shop
from answerprobe.shopping.checkout.records import LateOrders, OrderCount
from answerprobe.shopping.checkout.state import CheckoutState


class OrderWatch:
    def __init__(self, state: CheckoutState, shop: Shop) -> None:
        self._state, self._shop, self._round = state, shop, state.rounds[-1]
        self._earlier = len(self._round.counts)
        self.count: int | None = None
        """The newest. None if the study names no way to count."""

    def may_go_on(self) -> bool:
        if self._round.strays:
            return False
        try:
            self.count = self._shop.count_orders()
        except Fault as fault:
            raise InputError(
                f"The shop's orders cannot be counted, so nothing more was run: {fault}."
            ) from None
        # Between two commands anyone may have ordered, and in a sandbox the last run may have.
        for last in self._round.counts[self._earlier :][-1:]:
            known = last.orders.before if last.orders.after is None else last.orders.after
            orders = OrderCount(before=known, after=self.count)
            if orders.rise and not self._shop.plan.stop_gate.sandbox:
                self._state.append([LateOrders(round=self._round.number, orders=orders).draft()])
        return not self._round.strays
