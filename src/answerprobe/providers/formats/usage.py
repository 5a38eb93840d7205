"""The `usage` object that chat completions and the Responses format share, more or less."""

from typing import Any

from answerprobe.providers.body import at, count, decimal
from answerprobe.providers.readings import Usage

_TICKS_PER_DOLLAR = 10**10


def read_usage(usage: Any, searches: int | None) -> Usage:
    tokens_in = count(at(usage, "input_tokens") or at(usage, "prompt_tokens"))
    tokens_out = count(at(usage, "output_tokens") or at(usage, "completion_tokens"))
    # xAI's chat format leaves reasoning out of the output but not out of the total.
    if tokens_in is not None and (whole := count(at(usage, "total_tokens"))):
        tokens_out = max(tokens_out or 0, whole - tokens_in)
    cost = decimal(at(usage, "cost", "total_cost") or at(usage, "cost"))
    if ticks := decimal(at(usage, "cost_in_usd_ticks")):
        cost = ticks / _TICKS_PER_DOLLAR
    return Usage(input_tokens=tokens_in, output_tokens=tokens_out, searches=searches, cost=cost)
