"""xAI, through its Responses API."""

from answerprobe.providers.body import Json
from answerprobe.providers.conditions import Conditions, Sent
from answerprobe.providers.formats import responses
from answerprobe.providers.route import Call, Route


class XAI(Route):
    api_base = "https://api.x.ai/v1"
    key_variables = ("XAI_API_KEY",)
    efforts = ("none", "low", "medium", "high", "xhigh")
    # Its SDK takes a location, but how the REST API spells one is not documented.
    takes_location = False

    def call(self, conditions: Conditions, question: str) -> Call:
        tools = [{"type": "web_search"}] if conditions.search else None
        return responses.call(conditions, question, tools=tools)

    def sent(self, body: Json) -> Sent:
        return responses.sent(body)
