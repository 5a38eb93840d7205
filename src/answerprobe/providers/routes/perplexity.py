"""Perplexity's Agent API."""

from answerprobe.providers.body import Json
from answerprobe.providers.conditions import Conditions, Sent
from answerprobe.providers.formats import responses
from answerprobe.providers.route import Call, Objections, Route, present
from answerprobe.providers.routes.anthropic import MAX_TOKENS

_PRESET = "perplexity/preset/"


class Perplexity(Route):
    api_base = "https://api.perplexity.ai"
    key_variables = ("PERPLEXITYAI_API_KEY", "PERPLEXITY_API_KEY")

    def objections(self, conditions: Conditions) -> Objections:
        yield from super().objections(conditions)
        if conditions.model.count("/") < 2:
            yield (
                "model",
                "names the retired Sonar chat API; write a model of the Agent API, such as "
                f'"perplexity/perplexity/sonar", or "{_PRESET}NAME"',
            )
        if conditions.model.startswith(_PRESET) and not conditions.search:
            yield "search", "must be true; a preset brings its own search"
        if conditions.location and conditions.location.timezone:
            yield "location", "cannot have a timezone for this provider"

    def misfits(self, conditions: Conditions) -> Objections:
        if conditions.effort == "max" and "kimi" not in conditions.model:
            yield "effort", 'cannot be "max"; the highest level of this model is "xhigh"'

    def call(self, conditions: Conditions, question: str) -> Call:
        place = conditions.location and conditions.location.payload()
        # A preset's own search settings stand unless a location has to be passed.
        bundled = conditions.model.startswith(_PRESET) and not place
        tool = present({"type": "web_search", "user_location": place})
        tools = [tool] if conditions.search and not bundled else None
        # Its Anthropic models demand a limit, as they do at Anthropic.
        usual = MAX_TOKENS if conditions.model.startswith("perplexity/anthropic/") else None
        limit = conditions.max_tokens or usual
        return responses.call(conditions, question, tools=tools, max_output_tokens=limit)

    def sent(self, body: Json) -> Sent:
        return responses.sent(body)
