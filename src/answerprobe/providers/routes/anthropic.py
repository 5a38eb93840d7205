"""Anthropic's Messages API."""

import json

from answerprobe.providers.body import Json, at, parse
from answerprobe.providers.conditions import Conditions, Sent
from answerprobe.providers.formats import chat
from answerprobe.providers.route import Call, Objections, Route, approximate, location_in

# Later versions of the tool search from inside code execution, where citations get lost.
_SEARCH_TOOL = {"type": "web_search_20250305", "name": "web_search"}
# The API demands a limit. This one is above the largest thinking budget that litellm sets.
MAX_TOKENS = 32_000


class Anthropic(Route):
    api_base = "https://api.anthropic.com"
    key_variables = ("ANTHROPIC_API_KEY",)
    efforts = ("none", "low", "medium", "high", "xhigh", "max")
    asks_no_storage = False

    def objections(self, conditions: Conditions) -> Objections:
        yield from super().objections(conditions)
        yield from claude_objections(conditions)

    def takes_schema(self, listed: Json) -> bool:
        # For other models litellm would send a tool instead, and the reply would have no text.
        return bool(listed.get("supports_native_structured_output"))

    def call(self, conditions: Conditions, question: str) -> Call:
        place = {"user_location": approximate(conditions.location)} if conditions.location else {}
        off = conditions.effort == "none"
        return chat.call(
            conditions,
            question,
            tools=[_SEARCH_TOOL | place] if conditions.search else None,
            max_tokens=conditions.max_tokens or MAX_TOKENS,
            reasoning_effort=None if off else conditions.effort,
            extra_body={"thinking": {"type": "disabled"}} if off else None,
        )

    def sent(self, body: Json) -> Sent:
        tool = next((tool for tool in body.get("tools", []) if tool["name"] == "web_search"), None)
        return Sent(
            search=tool is not None,
            effort=effort_in(body),
            location=location_in(at(tool, "user_location")),
            **chat.sampling(body),
        )

    def continuation(self, request: bytes, response: bytes) -> bytes | None:
        paused = parse(response)
        if not paused or paused.get("stop_reason") != "pause_turn":
            return None
        if not isinstance(paused.get("content"), list):
            return None
        # The content must return unchanged, which litellm's message format cannot promise.
        body = json.loads(request)
        question, *earlier = body["messages"]
        content = [block for turn in [*earlier, paused] for block in turn["content"]]
        body["messages"] = [question, {"role": "assistant", "content": content}]
        if container := at(paused, "container", "id"):
            body["container"] = container
        return json.dumps(body).encode()


def claude_objections(conditions: Conditions) -> Objections:
    if conditions.temperature is not None and conditions.temperature > 1:
        yield "temperature", "must be at most 1 for this provider"


def effort_in(body: Json) -> str | None:
    if at(body, "thinking", "type") == "disabled":
        return "none"
    budget = at(body, "thinking", "budget_tokens")
    return at(body, "output_config", "effort") or (f"{budget} tokens" if budget else None)
