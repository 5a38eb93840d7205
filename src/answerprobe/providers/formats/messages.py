"""Anthropic's Messages format. A paused turn is several bodies that read as one."""

from collections.abc import Sequence
from typing import Any

from answerprobe.providers.body import Json, at, total
from answerprobe.providers.endings import ending
from answerprobe.providers.readings import Reading, Usage
from answerprobe.providers.transcript import Page, Transcript, page

_INPUT = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")


def read(bodies: Sequence[Json]) -> Reading:
    transcript = Transcript()
    documents: list[Page | None] = []
    for block in (block for body in bodies for block in body["content"]):
        kind = block["type"]
        if kind.endswith("tool_use"):
            transcript.call_tool()
        elif kind != "text":
            transcript.interrupt()
        if kind == "text":
            start = transcript.say(block["text"])
            for citation in block.get("citations") or []:
                transcript.cite(_cited(citation, documents), (start, len(transcript.text)))
        elif kind == "server_tool_use" and block["name"] in ("web_search", "web_fetch"):
            transcript.search(at(block, "input", "query"))
        elif kind in ("web_search_tool_result", "web_fetch_tool_result"):
            _tool_result(transcript, block["content"], documents)
    last = bodies[-1]
    stop = ending("stop_reason", last["stop_reason"])
    return transcript.reading(stop, last.get("model"), _usage([b.get("usage") for b in bodies]))


def _tool_result(transcript: Transcript, content: Any, documents: list[Page | None]) -> None:
    transcript.search()
    if isinstance(content, list):
        for result in content:
            transcript.fetch(page(result))
    elif "error_code" in content:
        transcript.search_errors.append(content["error_code"])
    else:
        documents.append(page({"url": content["url"], "title": at(content, "content", "title")}))
        transcript.fetch(documents[-1])


def _cited(citation: Json, documents: list[Page | None]) -> Page | None:
    """A search result is cited by its URL, and a fetched page by its place among the fetches."""
    return page(citation) or dict(enumerate(documents)).get(citation.get("document_index", -1))


def _usage(usages: list[Any]) -> Usage:
    return Usage(
        input_tokens=total(*(at(usage, key) for usage in usages for key in _INPUT)),
        output_tokens=total(*(at(usage, "output_tokens") for usage in usages)),
        searches=total(*(at(usage, "server_tool_use", "web_search_requests") for usage in usages)),
    )
