"""The Responses format of OpenAI, xAI and Perplexity's Agent API."""

from collections.abc import Sequence
from typing import Any

from answerprobe.providers.body import Json, at, count, decimal, parse
from answerprobe.providers.conditions import Conditions, Sent
from answerprobe.providers.endings import Ending, ending
from answerprobe.providers.faults import error_ending
from answerprobe.providers.formats.usage import read_usage
from answerprobe.providers.readings import Reading
from answerprobe.providers.route import Call, location_in
from answerprobe.providers.sources.links import NUMBERS
from answerprobe.providers.transcript import Page, Transcript, page

_SEARCH_CALLS = ("web_search_call", "x_search_call")
_RESULTS = ("search_results", "fetch_url_results")


def call(conditions: Conditions, question: str, **options: Any) -> Call:
    shared = {
        "model": conditions.model,
        "input": [{"role": "user", "content": question}],
        "instructions": conditions.system,
        "reasoning": conditions.effort and {"effort": conditions.effort},
        "temperature": None if conditions.temperature is None else float(conditions.temperature),
        "max_output_tokens": conditions.max_tokens,
        "extra_body": {"store": False},
    }
    return Call.of("responses", shared | options)


def sent(body: Json) -> Sent:
    tool = next((tool for tool in body.get("tools", []) if tool["type"] == "web_search"), None)
    return Sent(
        search=tool is not None or "preset" in body,
        effort=at(body, "reasoning", "effort"),
        location=location_in(at(tool, "user_location")),
        temperature=decimal(body.get("temperature")),
        max_tokens=body.get("max_output_tokens"),
        store=body.get("store"),
    )


def read(bodies: Sequence[Json]) -> Reading:
    body = bodies[-1]
    transcript = Transcript()
    by_id: dict[int, Page | None] = {}
    refused, searches = False, 0
    # xAI may list all that it met, here or as annotations with no range, in place of `sources`.
    listed = bool(body.get("citations"))
    for item in body["output"] or []:
        kind = item["type"]
        if kind == "message" and item.get("phase") == "commentary":
            for part in item["content"]:
                for annotation in part.get("annotations") or []:
                    transcript.fetch(page(annotation))
        elif kind == "message":
            for part in item["content"]:
                refused |= part["type"] == "refusal"
                listed |= _part(transcript, part)
        elif kind in _SEARCH_CALLS or (kind == "custom_tool_call" and item["name"][:2] == "x_"):
            searches += _search_call(transcript, item)
        elif kind in ("function_call", "custom_tool_call"):
            transcript.call_tool()
        elif kind in _RESULTS:
            searches += kind == "search_results"
            transcript.search(*item.get("queries") or [])
            for result in item.get("results") or item.get("contents") or []:
                transcript.fetch(page(result))
                if str(result.get("id")).isdecimal():
                    by_id.setdefault(int(result["id"]), page(result))
    for url in body.get("citations") or []:
        transcript.fetch(page(url))
    transcript.fetches_hidden &= not listed
    transcript.cite_markers(NUMBERS, by_id)
    billed = count(at(body, "tool_usage", "web_search", "num_requests"))
    usage = read_usage(body.get("usage"), searches if billed is None else billed)
    return transcript.reading(_ending(body, refused), body.get("model"), usage)


def cites_only_if_told(body: Json, request: bytes) -> bool:
    """Whether this is Perplexity's list of results, for a model that was not told to cite them.

    That instruction is in a preset's prompt, which `instructions` replaces. Without the request,
    nothing shows that there was a preset.
    """
    items = body.get("output")
    if not isinstance(items, list) or not any(at(item, "type") in _RESULTS for item in items):
        return False
    asked = parse(request) or {}
    return not (asked.get("preset") or asked.get("effort")) or bool(asked.get("instructions"))


def _ending(body: Json, refused: bool) -> Ending:
    if body.get("error"):
        return error_ending(body)
    if refused:
        return "refused", "the message has a refusal part"
    if body.get("status") == "incomplete" and (why := at(body, "incomplete_details", "reason")):
        outcome, reason = ending("incomplete_details.reason", why)
        return "refused" if outcome == "refused" else "truncated", reason
    messages = [item for item in body["output"] or [] if item["type"] == "message"]
    if (
        body.get("status") == "completed"
        and messages
        and messages[-1].get("status") == "incomplete"
    ):
        return ending("the message's status", "incomplete")
    return ending("status", body.get("status"))


def _part(transcript: Transcript, part: Json) -> bool:
    """Take a part of a message. Return whether it lists pages that are tied to no statement."""
    if part["type"] not in ("output_text", "refusal"):
        return False
    text = part.get("text") or part.get("refusal") or ""
    transcript.interrupt()
    offset = transcript.say(text)
    citations = [each for each in part.get("annotations") or [] if each["type"] == "url_citation"]
    if citations and not transcript.searched:
        transcript.fetches_hidden = True  # the search behind them is not shown
    ranged = [transcript.annotate(citation, text, offset) for citation in citations]
    return not all(ranged)


def _search_call(transcript: Transcript, item: Json) -> bool:
    """Take a call of the search tool. Return whether it searched, rather than opened a page."""
    arguments = item.get("arguments") or item.get("input") or ""
    action = item.get("action") or parse(arguments.encode()) or {}
    transcript.search(*action.get("queries") or [action.get("query")])
    opens = action.get("type") in ("open_page", "find_in_page", "find")
    if item.get("status") == "failed":
        transcript.search_errors.append(f"{action.get('type') or 'search'} failed")
    elif opens:
        transcript.fetch(page(action))
        transcript.fetches_hidden |= page(action) is None
    else:
        transcript.fetches_hidden |= action.get("sources") is None
        for source in action.get("sources") or []:
            transcript.fetch(page(source))
    return not opens
