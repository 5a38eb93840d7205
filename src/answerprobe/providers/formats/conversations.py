"""Mistral's Conversations format. litellm has no route to it, so it is read only on import."""

from collections.abc import Sequence

from answerprobe.providers.body import Json, at, parse
from answerprobe.providers.endings import ANSWERED
from answerprobe.providers.formats.usage import read_usage
from answerprobe.providers.readings import Reading
from answerprobe.providers.transcript import Transcript, page


def read(bodies: Sequence[Json]) -> Reading:
    body = bodies[-1]
    transcript = Transcript()
    model = None
    for entry in body["outputs"]:
        transcript.interrupt()
        if entry["type"] == "tool.execution" and entry["name"].startswith("web_search"):
            transcript.search(at(parse((entry.get("arguments") or "").encode()), "query"))
            transcript.fetches_hidden = True
        elif entry["type"] == "function.call":
            transcript.call_tool()
        elif entry["type"] == "message.output":
            model, content = entry.get("model"), entry["content"]
            for chunk in (
                [{"type": "text", "text": content}] if isinstance(content, str) else content
            ):
                if chunk["type"] == "text":
                    transcript.say(chunk["text"])
                elif chunk["type"] == "tool_reference":
                    transcript.cite(page(chunk), len(transcript.text.rstrip()) - 1)
    return transcript.reading(ANSWERED, model, read_usage(body.get("usage"), None))
