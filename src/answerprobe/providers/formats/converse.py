"""Bedrock's Converse format. It names no model."""

from collections.abc import Sequence

from answerprobe.providers.body import Json, at, count, total
from answerprobe.providers.endings import ending
from answerprobe.providers.readings import Reading, Usage
from answerprobe.providers.transcript import Transcript, page

_INPUT = ("inputTokens", "cacheReadInputTokens", "cacheWriteInputTokens")


def read(bodies: Sequence[Json]) -> Reading:
    body = bodies[-1]
    transcript = Transcript()
    for block in at(body, "output", "message", "content") or []:
        if "text" in block:
            transcript.say(block["text"])
        elif "citationsContent" in block:
            _cited_text(transcript, block["citationsContent"])
        elif "toolUse" in block:
            transcript.call_tool()
            transcript.fetches_hidden = True
        else:
            transcript.interrupt()
    used = Usage(
        input_tokens=total(*(at(body, "usage", key) for key in _INPUT)),
        output_tokens=count(at(body, "usage", "outputTokens")),
    )
    return transcript.reading(ending("stopReason", body["stopReason"]), None, used)


def _cited_text(transcript: Transcript, block: Json) -> None:
    """A block with no text of its own cites the statement before it."""
    start = transcript.say("".join(part["text"] for part in block.get("content") or []))
    end = len(transcript.text)
    for citation in block.get("citations") or []:
        url = at(citation, "location", "web", "url")
        if cited := page({"url": url, "title": citation.get("title")}):
            transcript.searched = transcript.fetches_hidden = True
            transcript.cite(
                cited, (start, end) if start < end else len(transcript.text.rstrip()) - 1
            )
