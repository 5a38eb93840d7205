"""Gemini's generateContent format. A continued answer is several bodies that read as one."""

import json
from bisect import bisect_right
from collections.abc import Sequence

from answerprobe.providers.body import Json, at, parse, total
from answerprobe.providers.endings import Ending, ending
from answerprobe.providers.readings import Reading, Usage
from answerprobe.providers.sources.offsets import code_points
from answerprobe.providers.transcript import Transcript, page

_INPUT = ("promptTokenCount", "toolUsePromptTokenCount")
_OUTPUT = ("candidatesTokenCount", "thoughtsTokenCount")
_TOOL_PARTS = {"toolCall", "toolResponse", "executableCode", "codeExecutionResult"}


def read(bodies: Sequence[Json]) -> Reading:
    body = bodies[-1]
    transcript = Transcript()
    if blocked := at(body, "promptFeedback", "blockReason"):
        end: Ending = "refused", f"blockReason is {blocked}"
    else:
        candidates = [each["candidates"][0] for each in bodies]
        end = ending("finishReason", candidates[-1].get("finishReason"))
        said = [_parts(transcript, candidate) for candidate in candidates]
        for candidate, parts in zip(candidates, said, strict=True):
            _grounding(transcript, candidate, parts)
    used = Usage(
        input_tokens=_tokens(bodies, _INPUT),
        output_tokens=_tokens(bodies, _OUTPUT),
        searches=len(set(transcript.queries)) or None,
    )
    return transcript.reading(end, body.get("modelVersion"), used)


def continuation(request: bytes, responses: Sequence[bytes]) -> bytes | None:
    """Return the request for the rest of an answer, while its limit of tokens allows more."""
    if b"continuationToken" not in responses[-1]:
        return None
    bodies, asked = [parse(each) or {} for each in responses], json.loads(request)
    candidates = bodies[-1].get("candidates")
    last = candidates[0] if isinstance(candidates, list) and candidates else None
    if at(last, "finishReason") != "CONTINUATION" or not (token := at(last, "continuationToken")):
        return None
    config = asked.get("generationConfig", {})
    limit = config.get("max_output_tokens") or config.get("maxOutputTokens")
    if limit and (_tokens(bodies, _OUTPUT) or 0) >= limit:
        return None
    return json.dumps(asked | {"continuationToken": token}).encode()


def _tokens(bodies: Sequence[Json], keys: Sequence[str]) -> int | None:
    return total(*(at(body, "usageMetadata", key) for body in bodies for key in keys))


class _Parts:
    """A candidate's text as Gemini counts it, with nothing between the parts."""

    def __init__(self) -> None:
        self.text = ""
        self.shifts: list[tuple[int, int]] = []
        """Where each part starts here, and how much later in the transcript."""

    def in_transcript(self, position: int) -> int:
        index = bisect_right(self.shifts, position, key=lambda shift: shift[0]) - 1
        return position + self.shifts[index][1]


def _parts(transcript: Transcript, candidate: Json) -> _Parts:
    parts = _Parts()
    for part in at(candidate, "content", "parts") or []:
        if "SEARCH" in (at(part, "toolCall", "toolType") or ""):
            transcript.search(*at(part, "toolCall", "args", "queries") or [])
        elif "functionCall" in part:
            transcript.call_tool()
        elif part.keys() & _TOOL_PARTS:
            transcript.interrupt()
        elif not part.get("thought") and (text := part.get("text")):
            parts.shifts.append((len(parts.text), transcript.say(text) - len(parts.text)))
            parts.text += text
    return parts


def _grounding(transcript: Transcript, candidate: Json, parts: _Parts) -> None:
    grounding = candidate.get("groundingMetadata") or {}
    chunks = [page(chunk.get("web"), "uri") for chunk in grounding.get("groundingChunks") or []]
    fetches = at(candidate, "urlContextMetadata", "urlMetadata") or []
    if grounding.get("webSearchQueries") or (any(chunks) and not fetches):
        transcript.search(*grounding.get("webSearchQueries") or [], is_in_order=False)
    # Google Search lists the pages that it used, not those that it fetched.
    transcript.fetches_hidden = transcript.searched
    for fetch in fetches:
        transcript.search(is_in_order=False)
        if fetch.get("urlRetrievalStatus") == "URL_RETRIEVAL_STATUS_SUCCESS":
            transcript.fetch(page(fetch, "retrievedUrl"))
    for chunk in chunks:
        transcript.fetch(chunk)
    by_index = dict(enumerate(chunks))
    for support in grounding.get("groundingSupports") or []:
        segment = support.get("segment") or {}
        if span := _span(parts.text, segment):
            span = parts.in_transcript(span[0]), parts.in_transcript(span[1] - 1) + 1
        elif segment.get("text"):  # it may reach back into an earlier body
            span = _span(transcript.text, segment)
        for index in support.get("groundingChunkIndices") or []:
            transcript.cite(by_index.get(index), span)


def _span(text: str, segment: Json) -> tuple[int, int] | None:
    """Offsets count UTF-8 bytes within an unnamed part, so the quoted text has the last word."""
    start = code_points(text, segment.get("startIndex", 0), "utf-8")
    end = code_points(text, segment.get("endIndex", 0), "utf-8")
    quoted = segment.get("text")
    if not quoted:
        return (start, end) if start < end else None
    if not text.startswith(quoted, start):
        start = text.find(quoted, start) if quoted in text[start:] else text.rfind(quoted)
    return (start, start + len(quoted)) if start >= 0 else None
