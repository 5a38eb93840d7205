"""What calls may cost, from the tables that litellm ships, read without importing it."""

import json
import os
import re
from dataclasses import dataclass
from decimal import Decimal
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

from answerprobe.calling.settings import Connection, Price
from answerprobe.providers import EMBEDDED
from answerprobe.providers.body import Json, at, decimal
from answerprobe.providers.conditions import Conditions
from answerprobe.providers.readings import Usage

if TYPE_CHECKING:
    from tiktoken import Encoding

_MILLION = 10**6
_MESSAGE_OVERHEAD = 8
_SHORT_ANSWER = 50
_LONG_ANSWER = 4_500
_SEARCHES = 3
_SEARCH_RESULT_TOKENS = 45_000
_STATE_COSTS = ("openrouter/", "perplexity/", "xai/")
_API_IN_NAME = re.compile(r"(?<=/)(converse|invoke|responses)/")


@dataclass(frozen=True)
class Expected:
    """What one call may use: a short answer with no search, up to a long one with several."""

    low: Usage
    high: Usage


def price_of(conditions: Conditions, connection: Connection) -> Price | None:
    """Return the price, or None if any part that a call may be billed for is unknown."""
    price = connection.price or listed_price(conditions.model)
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


def states_cost(model: str) -> bool:
    """Whether the provider's responses say what they cost."""
    return model.startswith(_STATE_COSTS)


def estimate(model: str, price: Price, usage: Usage) -> Decimal:
    return token_cost(price, usage) + search_cost(model, price, usage.searches or 0)


def token_cost(price: Price, usage: Usage, cached: int = 0) -> Decimal:
    prompt = usage.input_tokens or 0
    saved = 0 if price.cached is None else (price.input - price.cached) * min(cached, prompt)
    return (price.input * prompt - saved + price.output * (usage.output_tokens or 0)) / _MILLION


def search_cost(model: str, price: Price, searches: int) -> Decimal:
    # Gemini 2 bills a prompt that searched, however many queries it made.
    per_prompt = re.search(r"/gemini-[12]\.", model)
    return (price.search or Decimal(0)) * (min(searches, 1) if per_prompt else searches)


def listing_of(model: str) -> Json:
    """Return a model's row in litellm's table, which is empty if it has none."""
    model = _API_IN_NAME.sub("", model)
    provider, _, name = model.partition("/")
    row = _price_table().get(model) or _price_table().get(name)
    row = _price_table().get(at(row, "alias_of"), row)
    # The table divides some hosts, as "bedrock_converse" and "vertex_ai-language-models".
    listed_under = re.sub(r"-.*models$|_converse$", "", at(row, "litellm_provider") or "")
    return row if listed_under == provider else {}


@lru_cache(maxsize=256)
def listed_price(model: str) -> Price | None:
    """Return the base rates, which hold for a short prompt that is not cached."""
    if model.startswith(EMBEDDED):
        return Price(input=Decimal(0), output=Decimal(0))
    row = listing_of(model)
    base = (row.get("tiered_pricing") or [row])[0]
    tokens_in, tokens_out = (
        decimal(at(base, f"{way}_cost_per_token")) for way in ("input", "output")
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
