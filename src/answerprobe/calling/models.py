"""What litellm's table says of a model today: the conditions that it takes, and its retirement."""

import re
from collections.abc import Iterator
from datetime import date

from answerprobe.calling.prices import listing_of
from answerprobe.providers import model_objections, route_for
from answerprobe.providers.body import Json
from answerprobe.providers.conditions import Conditions

_MAKERS = {"openai": "openai", "anthropic": "anthropic", "google": "gemini", "x-ai": "xai"}


def misfits(conditions: Conditions) -> Iterator[tuple[str, str]]:
    """Yield (field, message) for each condition that would be rejected, or would not hold.

    This changes between releases. It keeps a model from being registered or asked, and never a
    registered study from being read.
    """
    route = route_for(conditions.model)
    if route and conditions.access == "api" and "model" not in dict(route.objections(conditions)):
        listed = _makers_listing(conditions.model) or listing_of(conditions.model)
        found = dict(model_objections(conditions, listed)) | dict(route.misfits(conditions))
        yield from found.items()


def misfit(conditions: Conditions) -> str | None:
    return "; ".join(f"{field} {message}" for field, message in misfits(conditions)) or None


def retirement(model: str) -> date | None:
    """A cloud sets its own dates, and a reseller's model ends with its maker's."""
    listed = listing_of(model)
    if model.startswith(("openrouter/", "perplexity/")):
        listed = _makers_listing(model) | listed
    return date.fromisoformat(day) if (day := listed.get("deprecation_date")) else None


def _makers_listing(model: str) -> Json:
    """Return the row of the model that a cloud or a reseller passes on, as its maker lists it."""
    host, _, name = model.partition("/")
    if host in ("openrouter", "perplexity"):
        maker, _, name = name.partition("/")
        name = name.partition(":")[0]
        maker = _MAKERS.get(maker, maker if maker == "xai" else "")
    elif claude := re.search(r"claude[\w-]+?(?=(-v\d)?(:\d)?(@.*)?$)", name):
        maker, name = "anthropic" if host in ("bedrock", "vertex_ai") else "", claude[0]
    else:
        maker = {"azure": "openai", "vertex_ai": "gemini"}.get(host, "")
    if maker == "anthropic":
        name = name.replace(".", "-")
    return listing_of(f"{maker}/{name}") if maker else {}
