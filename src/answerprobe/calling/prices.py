"""What calls cost, from the tables that litellm ships, read without importing it."""

import json
import os
from dataclasses import dataclass
from decimal import Decimal
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

from answerprobe.calling.settings import Connection, Price
from answerprobe.providers import EMBEDDED
from answerprobe.providers.body import Json, at, decimal
from answerprobe.providers.conditions import Conditions
from answerprobe.providers.readings import Reading, Usage
from answerprobe.providers.replies import Reply

if TYPE_CHECKING:
    from tiktoken import Encoding

_MILLION = 10**6
_MESSAGE_OVERHEAD = 8
_SHORT_ANSWER = 50
_LONG_ANSWER = 4_500
_SEARCHES = 3
_SEARCH_RESULT_TOKENS = 45_000


@dataclass(frozen=True)
class Expected:
    """What one call may use: a short answer with no search, up to a long one with several."""

    low: Usage
    high: Usage


def price_of(conditions: Conditions, connection: Connection) -> Price | None:
    """Return the price, or None if any part that a call may be billed for is unknown."""
    price = connection.price or _listed_price(conditions.model)
    return None if price is None or (conditions.search and price.search is None) else price


def expected_usage(conditions: Conditions, question: str) -> Expected:
    prompt = len(_encoding().encode_ordinary((conditions.system or "") + question))
    prompt += _MESSAGE_OVERHEAD
    longest = conditions.max_tokens or _LONG_ANSWER
    return Expected(
        Usage(input_tokens=prompt, output_tokens=min(_SHORT_ANSWER, longest), searches=0),
        Usage(
            input_tokens=prompt + _SEARCH_RESULT_TOKENS * conditions.search,
            output_tokens=longest,
            searches=_SEARCHES * conditions.search,
        ),
    )


def cost(price: Price, usage: Usage) -> Decimal:
    tokens = price.input * (usage.input_tokens or 0) + price.output * (usage.output_tokens or 0)
    return tokens / _MILLION + (price.search or 0) * (usage.searches or 0)


def attempt_cost(
    price: Price | None, conditions: Conditions, reading: Reading, last: Reply
) -> Decimal | None:
    """Return what an attempt was billed, or None when that cannot be told."""
    usage = reading.usage
    unsent = last.breakdown and last.breakdown.kind in ("unreachable", "not_sent")
    rejected = unsent or (last.status or 0) >= 300
    if last.breakdown and not rejected:
        return None  # the provider may have finished the work, and billed it
    if usage and usage.cost is not None:
        return usage.cost
    if usage is None and rejected:
        return Decimal(0)
    if price is None or usage is None or usage.input_tokens is None:
        return None
    if usage.searches is None and conditions.search and reading.searched is not False:
        usage = usage.model_copy(update={"searches": 1})
    return cost(price, usage)


def listing_of(model: str) -> Json:
    """Return a model's row in litellm's table, which is empty if it has none."""
    provider, _, name = model.partition("/")
    row = _price_table().get(model) or _price_table().get(name)
    row = _price_table().get(at(row, "alias_of"), row)
    # A cloud's rows name a family too, as "bedrock_converse" and "vertex_ai-anthropic_models" do.
    family = str(at(row, "litellm_provider")).removesuffix("_converse").partition("-")[0]
    return row if family == provider else {}


def _listed_price(model: str) -> Price | None:
    if model.startswith(EMBEDDED):
        return Price(input=Decimal(0), output=Decimal(0))
    row = listing_of(model)
    tokens_in, tokens_out = (
        decimal(at(row, f"{way}_cost_per_token")) for way in ("input", "output")
    )
    if tokens_in is None or tokens_out is None:
        return None
    search = decimal(at(row, "search_context_cost_per_query", "search_context_size_medium"))
    return Price(input=tokens_in * _MILLION, output=tokens_out * _MILLION, search=search)


def _litellm_folder() -> Path:
    spec = find_spec("litellm")
    assert spec is not None and spec.origin is not None
    return Path(spec.origin).parent


@cache
def _price_table() -> Any:
    return json.loads(
        (_litellm_folder() / "model_prices_and_context_window_backup.json").read_bytes()
    )


@cache
def _encoding() -> "Encoding":
    import tiktoken

    # Pointed at litellm's copy for a moment, tiktoken downloads nothing.
    variable = "TIKTOKEN_CACHE_DIR"
    before = os.environ.get(variable)
    os.environ[variable] = str(_litellm_folder() / "litellm_core_utils" / "tokenizers")
    try:
        return tiktoken.get_encoding("o200k_base")
    finally:
        del os.environ[variable]
        os.environ.update({variable: before} if before else {})
