"""What a response cost: as it states, or else by the study's price or litellm's cost function."""

from decimal import Decimal

from answerprobe.calling import gateway, prices  # noqa: F401  gateway loads litellm offline
from answerprobe.calling.settings import Price
from answerprobe.providers.body import Json, parse
from answerprobe.providers.conditions import Conditions
from answerprobe.providers.formats.usage import Rates, read_rates
from answerprobe.providers.readings import Reading, Usage
from answerprobe.providers.streams import unstreamed

# isort: split
import litellm


def response_cost(
    conditions: Conditions, price: Price | None, reading: Reading, body: bytes
) -> Decimal | None:
    """`price` is the study's own. Return None when the cost cannot be told."""
    usage = reading.usage or Usage()
    # Some gateways fill in zeros for what they do not count, and no text is made of no tokens.
    has_text = reading.text or reading.excluded_text
    is_counted = usage.output_tokens or (usage.input_tokens and not has_text)
    if usage.cost or (usage.cost == 0 and (usage.input_tokens or usage.output_tokens)):
        return usage.cost
    if not is_counted or usage.input_tokens is None:
        return None
    model = conditions.model
    provider = model.partition("/")[0]
    if price:
        tokens = prices.token_cost(price, usage, _rates(body).cache_reads)
    else:
        if not prices.listed_price(model):  # a deployment or an alias, which the reply resolves
            model = f"{provider}/{reading.model}"
        if not (price := prices.listed_price(model)):
            return None
        tokens = _listed_cost(provider, prices.listing_of(model), usage, _rates(body))
    searches = usage.searches
    if searches is None:
        searches = int(conditions.search and reading.searched is not False)
    if searches and price.search is None:
        return None
    return tokens + prices.search_cost(model, price, searches)


def _rates(body: bytes) -> Rates:
    return read_rates(parse(unstreamed(body)))


def _listed_cost(provider: str, listing: Json, usage: Usage, rates: Rates) -> Decimal:
    prompt, completion = usage.input_tokens or 0, usage.output_tokens or 0
    reads = min(rates.cache_reads, prompt)
    cached = {"cached_tokens": reads, "cache_write_tokens": min(rates.cache_writes, prompt - reads)}
    dollars = litellm.cost_per_token(
        custom_llm_provider=provider,
        # Given the row, litellm looks up none, which for some hosts would be a request.
        requested_model_info_override=listing,
        service_tier=rates.service_tier,
        usage_object=litellm.Usage(
            prompt_tokens=prompt, completion_tokens=completion, prompt_tokens_details=cached
        ),
    )
    return Decimal(str(round(sum(dollars), 10)))
