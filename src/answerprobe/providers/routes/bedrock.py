"""Amazon Bedrock: Converse, or OpenAI's chat API for the models that litellm sends there."""

import re

from answerprobe.providers.body import Json, at, decimal
from answerprobe.providers.conditions import Conditions, Sent
from answerprobe.providers.formats import chat
from answerprobe.providers.route import Call, Objections, Route
from answerprobe.providers.routes import anthropic
from answerprobe.providers.routes.compatible import chat_sent

_MODEL = re.compile(r"bedrock/(converse/)?(arn:.+|[^/]+\.[^/]+)")
_OPENAI_CHAT = re.compile(r"openai\.gpt-\d|grok")


class Bedrock(Route):
    example_address = "https://bedrock-runtime.REGION.amazonaws.com"
    cloud = "aws"
    key_variables = ("AWS_BEARER_TOKEN_BEDROCK",)
    takes_location = False
    asks_no_storage = False

    def objections(self, conditions: Conditions) -> Objections:
        yield from super().objections(conditions)
        if not _MODEL.fullmatch(conditions.model):
            yield "model", 'must be "bedrock/ID", with the id of a model or an inference profile'
        if conditions.search:
            yield "search", "must be false; no search is offered through Bedrock"
        if "claude" in conditions.model:
            yield from anthropic.claude_objections(conditions)

    def takes_schema(self, listed: Json) -> bool:
        return bool(listed.get("supports_native_structured_output"))

    def call(self, conditions: Conditions, question: str) -> Call:
        name = conditions.model.removeprefix("bedrock/").removeprefix("converse/")
        # Left to itself, litellm sends some models in their maker's own format.
        api = "" if _OPENAI_CHAT.search(name) else "converse/"
        options: Json = {"model": f"bedrock/{api}{name}", "reasoning_effort": conditions.effort}
        if "claude" in name:
            options["max_tokens"] = conditions.max_tokens or anthropic.MAX_TOKENS
            if conditions.effort == "none":
                options |= {"reasoning_effort": None, "thinking": {"type": "disabled"}}
        return chat.call(conditions, question, **options)

    def sent(self, body: Json) -> Sent:
        if "model" in body:
            return chat_sent(body)
        own = body.get("additionalModelRequestFields", {})
        effort = (
            anthropic.effort_in(own)
            or own.get("reasoning_effort")
            or at(own, "reasoning", "effort")
            or at(own, "reasoningConfig", "maxReasoningEffort")
        )
        return Sent(
            search="toolConfig" in body,
            effort=effort,
            temperature=decimal(at(body, "inferenceConfig", "temperature")),
            max_tokens=at(body, "inferenceConfig", "maxTokens"),
        )
