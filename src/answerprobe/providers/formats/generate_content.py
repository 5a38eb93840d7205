"""Gemini's generateContent format."""

from collections.abc import Sequence

from answerprobe.providers.body import Json, at, total
from answerprobe.providers.readings import Reading, Usage
from answerprobe.providers.sources.offsets import code_points
from answerprobe.providers.transcript import Transcript, ending, page

_BLOCKS = ("SAFETY", "PROHIBITED_CONTENT", "BLOCKLIST", "SPII", "RECITATION", "MODEL_ARMOR")
_FINISH = {"STOP": "observed", "MAX_TOKENS": "truncated"} | dict.fromkeys(_BLOCKS, "refused")


def read(bodies: Sequence[Json]) -> Reading:
    body = bodies[-1]
    transcript = Transcript()
    if blocked := at(body, "promptFeedback", "blockReason"):
        end = ending("blockReason", blocked, {blocked: "refused"})
    else:
        candidate = body["candidates"][0]
        end = ending("finishReason", candidate.get("finishReason"), _FINISH)
        _candidate(transcript, candidate)
    usage = body.get("usageMetadata")
    used = Usage(
        input_tokens=total(at(usage, "promptTokenCount"), at(usage, "toolUsePromptTokenCount")),
        output_tokens=total(at(usage, "candidatesTokenCount"), at(usage, "thoughtsTokenCount")),
        searches=len(set(transcript.queries)) or None,
    )
    return transcript.reading(end, body.get("modelVersion"), used)


def _candidate(transcript: Transcript, candidate: Json) -> None:
    for part in at(candidate, "content", "parts") or []:
        if "SEARCH" in (at(part, "toolCall", "toolType") or ""):
            transcript.search(*at(part, "toolCall", "args", "queries") or [])
        elif not part.get("thought"):
            transcript.say(part.get("text", ""))
    grounding = candidate.get("groundingMetadata") or {}
    chunks = [page(chunk.get("web"), "uri") for chunk in grounding.get("groundingChunks") or []]
    fetches = at(candidate, "urlContextMetadata", "urlMetadata") or []
    if grounding.get("webSearchQueries") or (any(chunks) and not fetches):
        transcript.search(*grounding.get("webSearchQueries") or [])
    # Google Search lists the pages that it used, not those that it fetched.
    transcript.fetches_hidden = transcript.searched
    for fetch in fetches:
        transcript.search()
        if fetch.get("urlRetrievalStatus") == "URL_RETRIEVAL_STATUS_SUCCESS":
            transcript.fetch(page(fetch, "retrievedUrl"))
    for chunk in chunks:
        transcript.fetch(chunk)
    by_index = dict(enumerate(chunks))
    for support in grounding.get("groundingSupports") or []:
        span = _span(transcript.text, support.get("segment") or {})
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
