"""Gemini's generateContent API."""

from answerprobe.providers.body import Json, at, decimal
from answerprobe.providers.conditions import Conditions, Sent
from answerprobe.providers.formats import chat
from answerprobe.providers.route import Call, Objections, Route

_TERMS = (
    "must be true for Gemini with search. Google's terms for Grounding with Google Search are "
    "reported to forbid storing or analysing grounded answers and their links, and answerprobe "
    "does both. Read ai.google.dev/gemini-api/terms and decide for yourself"
)


class Gemini(Route):
    api_base = "https://generativelanguage.googleapis.com/v1beta"
    key_variables = ("GEMINI_API_KEY", "GOOGLE_API_KEY")
    efforts = ("none", "minimal", "low", "medium", "high", "xhigh")
    takes_location = False

    def objections(self, conditions: Conditions) -> Objections:
        yield from super().objections(conditions)
        yield from terms_objections(conditions)
        by_budget, pro = "gemini-2" in conditions.model, "-pro" in conditions.model
        if conditions.effort == "none" and (pro or not by_budget):
            yield "effort", 'cannot be "none"; this model always thinks'
        if conditions.effort == "minimal" and pro and not by_budget:
            yield "effort", 'cannot be "minimal"; the lowest level of this model is "low"'

    def call(self, conditions: Conditions, question: str) -> Call:
        return chat.call(
            conditions,
            question,
            tools=[{"googleSearch": {}}] if conditions.search else None,
            reasoning_effort=conditions.effort,
            extra_body={"store": False} if self.asks_no_storage else None,
        )

    def sent(self, body: Json) -> Sent:
        config = body.get("generationConfig", {})
        effort = at(config, "thinkingConfig", "thinkingLevel")
        if (budget := at(config, "thinkingConfig", "thinkingBudget")) is not None:
            effort = f"{budget} tokens" if budget else "none"
        return Sent(
            search=any("googleSearch" in tool for tool in body.get("tools", [])),
            effort=effort,
            temperature=decimal(config.get("temperature")),
            max_tokens=config.get("max_output_tokens") or config.get("maxOutputTokens"),
            store=body.get("store"),
        )


def terms_objections(conditions: Conditions) -> Objections:
    if conditions.search and not conditions.terms_accepted:
        yield "terms_accepted", _TERMS
