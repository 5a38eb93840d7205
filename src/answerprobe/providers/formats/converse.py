"""Bedrock's Converse format. It names no model."""

from collections.abc import Sequence

from answerprobe.providers.body import Json, at, count, total
from answerprobe.providers.readings import Reading, Usage
from answerprobe.providers.transcript import Transcript, ending

_STOP = {
    "end_turn": "observed",
    "stop_sequence": "observed",
    "max_tokens": "truncated",
    "model_context_window_exceeded": "truncated",
    "content_filtered": "refused",
    "guardrail_intervened": "refused",
    "refusal": "refused",
}
_INPUT = ("inputTokens", "cacheReadInputTokens", "cacheWriteInputTokens")


def read(bodies: Sequence[Json]) -> Reading:
    body = bodies[-1]
    transcript = Transcript()
    for block in at(body, "output", "message", "content") or []:
        transcript.say(block.get("text") or "")
        if "toolUse" in block or "citationsContent" in block:
            raise ValueError("no tool was offered, and the sources of one would be lost")
    usage = Usage(
        input_tokens=total(*(at(body, "usage", key) for key in _INPUT)),
        output_tokens=count(at(body, "usage", "outputTokens")),
    )
    return transcript.reading(ending("stopReason", body["stopReason"], _STOP), None, usage)
