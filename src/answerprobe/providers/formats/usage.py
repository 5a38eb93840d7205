"""What a response says about its use of tokens and its cost."""

from decimal import Decimal
from typing import Any, NamedTuple

from answerprobe.providers.body import Json, at, count, decimal
from answerprobe.providers.readings import Usage

_TICKS_PER_DOLLAR = 10**10
_CACHE_READS = (
    "cached_tokens",
    "cache_read_input_tokens",  # Anthropic
    "cachedContentTokenCount",  # Gemini
    "cacheReadInputTokens",  # Bedrock
    "prompt_cache_hit_tokens",  # DeepSeek
)
_CACHE_WRITES = ("cache_write_tokens", "cache_creation_input_tokens", "cacheWriteInputTokens")


class Rates(NamedTuple):
    """What decides the rates at which a response's tokens are billed, in any format."""

    cache_reads: int = 0
    cache_writes: int = 0
    """Both are among the input tokens."""
    service_tier: str | None = None


def read_usage(usage: Any, searches: int | None) -> Usage:
    """Read the object that chat completions and the Responses format share, more or less."""
    tokens_in = count(at(usage, "input_tokens") or at(usage, "prompt_tokens"))
    tokens_out = count(at(usage, "output_tokens") or at(usage, "completion_tokens"))
    # xAI's chat format leaves reasoning out of the output but not out of the total.
    if tokens_in is not None and (whole := count(at(usage, "total_tokens"))):
        tokens_out = max(tokens_out or 0, whole - tokens_in)
    cost = _stated_cost(usage)
    return Usage(input_tokens=tokens_in, output_tokens=tokens_out, searches=searches, cost=cost)


def read_rates(body: Json | None) -> Rates:
    usage = at(body, "usage") or at(body, "usageMetadata")
    places = at(usage, "input_tokens_details"), at(usage, "prompt_tokens_details"), usage
    reads, writes = (
        max(count(at(place, key)) or 0 for place in places for key in keys)
        for keys in (_CACHE_READS, _CACHE_WRITES)
    )
    tier = at(body, "service_tier") or at(usage, "service_tier") or at(usage, "serviceTier")
    return Rates(reads, writes, tier if isinstance(tier, str) else None)


def _stated_cost(usage: Any) -> Decimal | None:
    if ticks := decimal(at(usage, "cost_in_usd_ticks")):
        return ticks / _TICKS_PER_DOLLAR
    stated = at(usage, "cost")
    cost = decimal(at(stated, "total_cost") if isinstance(stated, dict) else stated)
    if at(usage, "is_byok") is True:
        # On the user's own key, OpenRouter's cost is its fee, and the host bills the rest.
        upstream = decimal(at(usage, "cost_details", "upstream_inference_cost"))
        return upstream + (cost or 0) if upstream else None
    return cost
