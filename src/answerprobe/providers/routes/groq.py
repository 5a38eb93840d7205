"""Groq's chat completions."""

from answerprobe.providers.body import Json, at
from answerprobe.providers.conditions import Conditions, Location, Sent
from answerprobe.providers.formats import chat
from answerprobe.providers.route import Call, Objections, Route, present

_TOOL = {"type": "browser_search"}


class Groq(Route):
    api_base = "https://api.groq.com/openai/v1"
    key_variables = ("GROQ_API_KEY",)
    efforts = ("none", "default", "low", "medium", "high")
    asks_no_storage = False

    def objections(self, conditions: Conditions) -> Objections:
        yield from super().objections(conditions)
        compound, place = "compound" in conditions.model, conditions.location
        if compound and not conditions.search:
            yield "search", "must be true; compound models search on their own"
        if conditions.search and not compound and "gpt-oss" not in conditions.model:
            yield "search", "must be false; on Groq only compound and gpt-oss models can search"
        if place and not compound:
            yield "location", "can be set on Groq only for compound models"
        elif place and (place != Location(country=place.country) or place.country not in _names()):
            yield "location", "must be a known country alone for this provider"

    def call(self, conditions: Conditions, question: str) -> Call:
        place = conditions.location
        fields = {
            "tools": [_TOOL] if conditions.search and "compound" not in conditions.model else None,
            "reasoning_effort": conditions.effort,
            "search_settings": place and {"country": _names()[place.country]},
        }
        return chat.call(conditions, question, extra_body=present(fields) or None)

    def sent(self, body: Json) -> Sent:
        name = at(body, "search_settings", "country")
        code = name and next(code for code, each in _names().items() if each == name)
        return Sent(
            search=_TOOL in body.get("tools", []) or "compound" in body["model"],
            effort=body.get("reasoning_effort"),
            location=Location(country=code) if code else None,
            **chat.sampling(body),
        )


def _names() -> dict[str, str]:
    """Groq takes a country's English name, not its code."""
    from babel import Locale

    return {code: name.lower() for code, name in Locale("en").territories.items()}
