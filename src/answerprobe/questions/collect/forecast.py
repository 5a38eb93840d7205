"""What a run would send and cost, worked out with no call."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cache, partial

from answerprobe.calling.keys import key_problem
from answerprobe.calling.prices import estimate, expected_usage, price_of, states_cost
from answerprobe.calling.settings import RunSettings
from answerprobe.inputs.mistakes import Mistakes
from answerprobe.providers import route_for
from answerprobe.providers.conditions import Conditions


@dataclass(frozen=True, kw_only=True)
class Forecast:
    """The calls that one assistant, or the judge, still needs."""

    assistant: Conditions
    calls: int
    prompt_tokens: int
    dollars: tuple[Decimal, Decimal] | None
    """A low and a high estimate. None when a price is unknown."""
    key_problem: str | None


def forecast(assistant: Conditions, questions: Sequence[str], settings: RunSettings) -> Forecast:
    connection, route = settings.connection(assistant.id), route_for(assistant.model)
    assert route is not None
    expected = cache(partial(expected_usage, assistant))
    calls = [expected(question) for question in questions]
    dollars = None
    if price := price_of(assistant, connection):
        dollars = (
            sum((estimate(assistant.model, price, call.low) for call in calls), Decimal(0)),
            sum((estimate(assistant.model, price, call.high) for call in calls), Decimal(0)),
        )
    return Forecast(
        assistant=assistant,
        calls=len(calls),
        prompt_tokens=sum(call.low.input_tokens or 0 for call in calls),
        dollars=dollars,
        key_problem=key_problem(route, connection),
    )


def require_prices(name: str, callees: Sequence[Conditions], settings: RunSettings) -> None:
    """Refuse a budget that could not be kept."""
    mistakes = Mistakes()
    for each in callees if settings.budget is not None else ():
        if price_of(each, settings.connection(each.id)) is None and not states_cost(each.model):
            fields = "input = ..., output = ..." + (", search = ..." if each.search else "")
            mistakes.add(
                f"{name}: assistant {each.id}",
                "price",
                f"a budget needs one, and it is not known for {each.model}. Add price = "
                f"{{ {fields} }}, in US dollars for a million tokens and for one search",
            )
    mistakes.raise_any(name)
