"""Estimate one assistant's calls before they start, and price them afterwards."""

from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from answerprobe.calling import prices
from answerprobe.calling.billing import response_cost
from answerprobe.calling.settings import Connection
from answerprobe.providers import read
from answerprobe.providers.conditions import Conditions
from answerprobe.providers.readings import SETTLING, Reading
from answerprobe.providers.replies import Reply


class Bill(NamedTuple):
    dollars: Decimal | None
    """None if unknown."""
    is_partial: bool = False
    """Only some responses of a continued turn have a cost. The rest count as the reservation."""


class Meter:
    def __init__(
        self, conditions: Conditions, connection: Connection, dearest: Decimal = Decimal(0)
    ) -> None:
        """`dearest` is the highest cost of a call in earlier runs."""
        self.costs_known = 0
        """The calls of this run that have shown what one costs."""
        self.highest = dearest
        """The highest cost or estimate so far."""
        self._dearest = dearest
        self._conditions, self._own_price = conditions, connection.price
        self._price = prices.price_of(conditions, connection)
        self.has_price = self._price is not None
        self._counts_tokens = connection.tokens_per_minute is not None
        self._tokens_seen = self._calls_seen = 0

    @property
    def is_capped(self) -> bool:
        """Whether no call can cost more than its reservation."""
        conditions, price = self._conditions, self._price
        if price is None or conditions.search or prices.states_cost(conditions.model):
            return False
        return conditions.max_tokens is not None or not price.output

    def reservation(self, question: str) -> Decimal | None:
        """Return the high estimate for a call, or the dearest call so far if that was more."""
        if self._price is None:
            return self._dearest or None
        high = prices.expected_usage(self._conditions, question).high
        estimate = prices.estimate(self._conditions.model, self._price, high)
        self.highest = max(self.highest, estimate)
        return max(estimate, self._dearest)

    def tokens(self, question: str) -> int:
        """Return the tokens that a call will count for: the mean so far, once there is one."""
        if not self._counts_tokens:
            return 0
        if self._calls_seen:
            return self._tokens_seen // self._calls_seen
        low = prices.expected_usage(self._conditions, question).low
        return (low.input_tokens or 0) + (low.output_tokens or 0)

    def cost(
        self,
        reading: Reading,
        replies: Sequence[Reply],
        reserved: Decimal | None,
        *,
        rejected: bool,
    ) -> Bill:
        """Return an attempt's cost. A `rejected` request is free, unless it says otherwise."""
        if reading.usage and reading.usage.input_tokens:
            self._tokens_seen += reading.usage.input_tokens + (reading.usage.output_tokens or 0)
            self._calls_seen += 1
        # Each response of a continued turn is billed alone, at the rate for its own length.
        costs = []
        for reply in replies:
            own = reading if len(replies) == 1 else self._read(reply)
            billed = response_cost(self._conditions, self._own_price, own, reply.body)
            has_used = own.usage and own.usage.input_tokens
            is_free = rejected and reply is replies[-1] and not has_used
            costs.append(Decimal(0) if is_free and not billed else billed)
        known = sum(filter(None, costs), Decimal(0))
        self._dearest, self.highest = max(self._dearest, known), max(self.highest, known)
        self.costs_known += bool(known) or (reading.outcome in SETTLING and not rejected)
        if None in costs:
            return Bill(known + (reserved or 0), is_partial=True) if known else Bill(None)
        return Bill(known)

    def _read(self, reply: Reply) -> Reading:
        provider = self._conditions.model.partition("/")[0]
        return read(provider, [reply], search_offered=self._conditions.search)
