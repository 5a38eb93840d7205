"""Estimate one assistant's calls before they start, and price them afterwards."""

from decimal import Decimal

from answerprobe.calling import prices
from answerprobe.calling.settings import Connection
from answerprobe.providers.conditions import Conditions
from answerprobe.providers.readings import Reading
from answerprobe.providers.replies import Reply


class Meter:
    def __init__(self, conditions: Conditions, connection: Connection) -> None:
        self._conditions = conditions
        self._price = prices.price_of(conditions, connection)
        self._counts_tokens = connection.tokens_per_minute is not None
        self._dearest = Decimal(0)
        self._tokens_seen = self._calls_seen = 0

    def reservation(self, question: str) -> Decimal | None:
        """Return the high estimate for a call, or the dearest call so far if that was more."""
        if self._price is None:
            return None
        high = prices.expected_usage(self._conditions, question).high
        return max(prices.cost(self._price, high), self._dearest)

    def tokens(self, question: str) -> int:
        """Return the tokens that a call will count for: the mean so far, once there is one."""
        if not self._counts_tokens:
            return 0
        if self._calls_seen:
            return self._tokens_seen // self._calls_seen
        low = prices.expected_usage(self._conditions, question).low
        return (low.input_tokens or 0) + (low.output_tokens or 0)

    def cost(self, reading: Reading, last: Reply) -> Decimal | None:
        if reading.usage and reading.usage.input_tokens:
            self._tokens_seen += reading.usage.input_tokens + (reading.usage.output_tokens or 0)
            self._calls_seen += 1
        cost = prices.attempt_cost(self._price, self._conditions, reading, last)
        self._dearest = max(self._dearest, cost or Decimal(0))
        return cost
