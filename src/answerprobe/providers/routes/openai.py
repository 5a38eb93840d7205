"""OpenAI: the Responses API, and chat completions for the search models."""

from answerprobe.providers.body import Json
from answerprobe.providers.conditions import Conditions, Sent
from answerprobe.providers.formats import chat, responses
from answerprobe.providers.route import Call, Objections, Route, approximate
from answerprobe.providers.routes.compatible import chat_fields, chat_sent


class OpenAI(Route):
    api_base = "https://api.openai.com/v1"
    key_variables = ("OPENAI_API_KEY",)

    def objections(self, conditions: Conditions) -> Objections:
        yield from super().objections(conditions)
        if chat.SEARCH_MODEL.search(conditions.model) and not conditions.search:
            yield "search", "must be true; this model always searches"

    def call(self, conditions: Conditions, question: str) -> Call:
        if chat.SEARCH_MODEL.search(conditions.model):
            fields = chat_fields(conditions) | {"store": False}
            limit = {"max_tokens": None, "max_completion_tokens": conditions.max_tokens}
            arguments = chat.call(conditions, question, extra_body=fields, **limit).arguments
            return Call("sdk_chat", arguments)
        if not conditions.search:
            return responses.call(conditions, question)
        # A location with no fields stops OpenAI from assuming the United States.
        tool = {"type": "web_search", "user_location": approximate(conditions.location)}
        return responses.call(
            conditions, question, tools=[tool], include=["web_search_call.action.sources"]
        )

    def sent(self, body: Json) -> Sent:
        return chat_sent(body) if "messages" in body else responses.sent(body)
