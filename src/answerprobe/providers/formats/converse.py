"""Bedrock's Converse format, which is Anthropic's Messages under other names. It names no model."""

from collections.abc import Sequence

from answerprobe.providers.body import Json, at
from answerprobe.providers.formats import messages
from answerprobe.providers.readings import Reading

_REFUSALS = ("content_filtered", "guardrail_intervened")
_USAGE = {
    "input_tokens": "inputTokens",
    "cache_read_input_tokens": "cacheReadInputTokens",
    "cache_creation_input_tokens": "cacheWriteInputTokens",
    "output_tokens": "outputTokens",
}


def read(bodies: Sequence[Json]) -> Reading:
    body = bodies[-1]
    blocks = at(body, "output", "message", "content") or []
    if any("toolUse" in block or "citationsContent" in block for block in blocks):
        raise ValueError("the sources of a tool would be lost")
    message = {
        "content": [{"type": "text", "text": each["text"]} for each in blocks if "text" in each],
        "stop_reason": "refusal" if body["stopReason"] in _REFUSALS else body["stopReason"],
        "usage": {name: at(body, "usage", own) for name, own in _USAGE.items()},
    }
    return messages.read([message])
