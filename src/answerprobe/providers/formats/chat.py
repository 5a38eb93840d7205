"""Chat completions, with the fields that Perplexity, OpenRouter, Groq and Mistral add."""

import re
from collections.abc import Sequence
from typing import Any

from answerprobe.providers.body import Json, at, count, decimal, parse
from answerprobe.providers.conditions import Conditions
from answerprobe.providers.endings import Ending, ending
from answerprobe.providers.faults import error_ending, has_error
from answerprobe.providers.formats.usage import read_usage
from answerprobe.providers.readings import Reading
from answerprobe.providers.route import Call
from answerprobe.providers.sources.links import CURSOR, NUMBERS
from answerprobe.providers.transcript import Page, Transcript, page

SEARCH_MODEL = re.compile(r"search-(preview|api)")
"""OpenAI's chat models that always search, and show only what they cite."""


def call(conditions: Conditions, question: str, **options: Any) -> Call:
    """Return a chat call with the shared conditions set. `options` that are None stay out."""
    system = [{"role": "system", "content": conditions.system}] if conditions.system else []
    shared = {
        "model": conditions.model,
        "messages": [*system, {"role": "user", "content": question}],
        "temperature": None if conditions.temperature is None else float(conditions.temperature),
        "max_tokens": conditions.max_tokens,
    }
    return Call.of("chat", shared | options)


def sampling(body: Json) -> dict[str, Any]:
    """Return the temperature and the token limit of a request body."""
    limit = body.get("max_completion_tokens") or body.get("max_tokens")
    return {"temperature": decimal(body.get("temperature")), "max_tokens": limit}


def read(bodies: Sequence[Json]) -> Reading:
    body = bodies[-1]
    choice = body["choices"][0]
    message = choice.get("message") or {}
    transcript = Transcript()
    _content(transcript, message.get("content") or message.get("refusal") or "")
    _result_list(transcript, body, message)
    _executed_tools(transcript, message.get("executed_tools") or [])
    usage = body.get("usage")
    searches = count(
        at(usage, "server_tool_use_details", "web_search_requests")
        or at(usage, "server_tool_use", "web_search_requests")
    )
    if not transcript.searched and (searches or SEARCH_MODEL.search(body.get("model") or "")):
        transcript.searched = transcript.fetches_hidden = True
    # A server that ran the tools itself may list their calls beside its results.
    if (message.get("tool_calls") or message.get("function_call")) and not transcript.searched:
        transcript.call_tool()
    return transcript.reading(
        _ending(body, choice, message), body.get("model"), read_usage(usage, searches)
    )


def _ending(body: Json, choice: Json, message: Json) -> Ending:
    if has_error(body):
        return error_ending(body)
    if message.get("refusal"):
        return "refused", "the refusal field is set"
    return ending("finish_reason", choice.get("finish_reason"))


def _content(transcript: Transcript, content: Any) -> None:
    for chunk in [{"type": "text", "text": content}] if isinstance(content, str) else content:
        if chunk["type"] in ("text", "output_text"):
            transcript.say(chunk["text"])
        elif chunk["type"] != "reference":
            transcript.interrupt()


def _result_list(transcript: Transcript, body: Json, message: Json) -> None:
    listed: list[Page | None] = []
    for annotation in message.get("annotations") or []:
        if annotation.get("type") == "url_citation":
            citation = annotation.get("url_citation") or annotation
            listed.append(page(citation))
            # Real ranges come from a search that shows what it cites and nothing more.
            transcript.fetches_hidden |= transcript.annotate(citation, transcript.text, 0)
    # Despite its name, Perplexity's `citations` is everything that was retrieved.
    results = [page(result) for result in body.get("search_results") or []]
    numbered = [page(url) for url in body.get("citations") or []] or results
    for fetched in results + numbered:
        transcript.fetch(fetched)
    if numbered:
        transcript.fetches_hidden = False
    elif not transcript.fetches_hidden and "sonar" in (body.get("model") or ""):
        numbered = listed
    transcript.cite_markers(NUMBERS, dict(enumerate(numbered, 1)))


def _executed_tools(transcript: Transcript, tools: list[Json]) -> None:
    opened: dict[int, Page | None] = {}
    for position, tool in enumerate(tools):
        if not re.search("search|browser|visit", f"{tool.get('type')} {tool.get('name')}"):
            continue
        arguments = parse((tool.get("arguments") or "").encode()) or {}
        transcript.search(arguments.get("query"), is_in_order=False)
        pages = [page(result) for result in at(tool, "search_results", "results") or []]
        if tool.get("type") == "visit":
            pages.append(page(arguments))
        for fetched in pages:
            transcript.fetch(fetched)
        # A marker on a list of results names lines of that list, not one page.
        if len(pages) == 1:
            opened[tool.get("index", position)] = pages[0]
    transcript.cite_markers(CURSOR, opened)
