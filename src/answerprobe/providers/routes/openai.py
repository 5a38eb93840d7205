"""OpenAI: the Responses API, and chat completions for the search models."""

from answerprobe.providers.body import Json
from answerprobe.providers.conditions import Conditions, Sent
from answerprobe.providers.formats import chat, responses
from answerprobe.providers.route import Call, Objections, Route, approximate
from answerprobe.providers.routes.compatible import chat_fields, chat_sent

_FEWEST_TOKENS = 16


class OpenAI(Route):
    api_base: str | None = "https://api.openai.com/v1"
    key_variables: tuple[str, ...] = ("OPENAI_API_KEY",)

    def objections(self, conditions: Conditions) -> Objections:
        yield from super().objections(conditions)
        if chat.SEARCH_MODEL.search(conditions.model) and not conditions.search:
            yield "search", "must be true; this model always searches"

    def misfits(self, conditions: Conditions) -> Objections:
        if conditions.search and conditions.effort == "minimal":
            yield "effort", 'cannot be "minimal" with search'
        if chat.SEARCH_MODEL.search(conditions.model):
            if conditions.temperature is not None:
                yield "temperature", "must be left out for this model"
        elif (conditions.max_tokens or _FEWEST_TOKENS) < _FEWEST_TOKENS:
            yield "max_tokens", f"must be at least {_FEWEST_TOKENS} for this provider"

    def call(self, conditions: Conditions, question: str) -> Call:
        if chat.SEARCH_MODEL.search(conditions.model):
            fields = chat_fields(conditions) | {"store": False}
            limit = {"max_tokens": None, "max_completion_tokens": conditions.max_tokens}
            arguments = chat.call(conditions, question, extra_body=fields, **limit).arguments
            return Call("sdk_chat", arguments)
        return self.responses_call(conditions, question)

    def responses_call(self, conditions: Conditions, question: str, **options: str) -> Call:
        if not conditions.search:
            return responses.call(conditions, question, **options)
        # A location with no fields stops OpenAI from assuming the United States.
        tool = {"type": "web_search", "user_location": approximate(conditions.location)}
        include = ["web_search_call.action.sources"]
        return responses.call(conditions, question, tools=[tool], include=include, **options)

    def sent(self, body: Json) -> Sent:
        return chat_sent(body) if "messages" in body else responses.sent(body)
