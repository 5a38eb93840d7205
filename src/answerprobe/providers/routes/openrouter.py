"""OpenRouter's chat completions."""

import re

from answerprobe.providers.body import Json, at
from answerprobe.providers.conditions import Conditions, Sent
from answerprobe.providers.formats import chat
from answerprobe.providers.route import Call, Objections, Route, approximate, location_in, present
from answerprobe.providers.routes.gemini import terms_objections

_TOOL = "openrouter:web_search"
_OWN_ENGINE = re.compile(
    r"openrouter/~?(openai/(?!gpt-oss)|anthropic/|google/gemini|x-ai/|perplexity/)", re.IGNORECASE
)


class OpenRouter(Route):
    api_base = "https://openrouter.ai/api/v1"
    key_variables = ("OPENROUTER_API_KEY",)

    def objections(self, conditions: Conditions) -> Objections:
        yield from super().objections(conditions)
        if ":online" in conditions.model:
            yield "model", 'must not hold ":online", which picks its own engine; use search = true'
        if _always_searches(conditions.model.removeprefix("openrouter/")):
            if not conditions.search:
                yield "search", "must be true; this model always searches"
            if conditions.location:
                yield "location", "cannot be set for this model through OpenRouter"

    def misfits(self, conditions: Conditions) -> Objections:
        model = conditions.model.lower()
        if conditions.search and not has_own_engine(model):
            yield (
                "search",
                "must be false. This model has no search of its own, so OpenRouter would use Exa, "
                "and the sources would measure that",
            )
        if "gemini" in model:
            yield from terms_objections(conditions)
        if conditions.location and ("gemini" in model or "x-ai/" in model):
            yield "location", "cannot be set for this model's search; leave it out"

    def call(self, conditions: Conditions, question: str) -> Call:
        # With another engine, the sources would measure OpenRouter and not the assistant.
        place = conditions.location and approximate(conditions.location)
        tool = {"type": _TOOL, "parameters": present({"engine": "native", "user_location": place})}
        unasked = _always_searches(conditions.model.removeprefix("openrouter/"))
        fields = {
            "tools": [tool] if conditions.search and not unasked else None,
            "reasoning": conditions.effort and {"effort": conditions.effort},
            # Otherwise a host that lacks a parameter would ignore it.
            "provider": {"data_collection": "deny", "require_parameters": True},
        }
        return chat.call(conditions, question, extra_body=present(fields))

    def sent(self, body: Json) -> Sent:
        tool = next((tool for tool in body.get("tools", []) if tool["type"] == _TOOL), None)
        return Sent(
            search=tool is not None or _always_searches(body["model"]),
            search_engine=at(tool, "parameters", "engine"),
            effort=at(body, "reasoning", "effort"),
            location=location_in(at(tool, "parameters", "user_location")),
            store=False if at(body, "provider", "data_collection") == "deny" else None,
            **chat.sampling(body),
        )


def has_own_engine(model: str) -> bool:
    """For any other model, OpenRouter falls back to Exa even when asked for the native engine."""
    return bool(_OWN_ENGINE.match(model))


def _always_searches(model: str) -> bool:
    return model.startswith("perplexity/") or bool(chat.SEARCH_MODEL.search(model))
