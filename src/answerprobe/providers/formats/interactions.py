"""Gemini's Interactions format. It is read only on import."""

from collections.abc import Sequence

from answerprobe.providers.body import Json, at, total
from answerprobe.providers.endings import ending
from answerprobe.providers.faults import error_ending
from answerprobe.providers.readings import Reading, Usage
from answerprobe.providers.sources.offsets import code_points
from answerprobe.providers.transcript import Transcript, page


def read(bodies: Sequence[Json]) -> Reading:
    body = bodies[-1]
    transcript = Transcript()
    for step in body["steps"]:
        transcript.interrupt()
        if step["type"] == "model_output":
            for part in step.get("content") or []:
                _part(transcript, part)
        elif step["type"] == "google_search_call":
            transcript.search(*at(step, "arguments", "queries") or [])
            transcript.fetches_hidden = True  # its result holds only suggestions
        elif step["type"] == "function_call":
            transcript.call_tool()
        elif step["type"] == "url_context_result":
            transcript.search()
            for result in step.get("result") or []:
                if result.get("status") == "success":
                    transcript.fetch(page(result))
    usage = body.get("usage")
    used = Usage(
        input_tokens=total(at(usage, "total_input_tokens"), at(usage, "total_tool_use_tokens")),
        output_tokens=total(at(usage, "total_output_tokens"), at(usage, "total_thought_tokens")),
        searches=len(set(transcript.queries)) or None,
    )
    end = error_ending(body) if body.get("error") else ending("status", body.get("status"))
    return transcript.reading(end, body.get("model"), used)


def _part(transcript: Transcript, part: Json) -> None:
    text = part["text"] if part["type"] == "text" else ""
    offset = transcript.say(text)
    for annotation in part.get("annotations") or []:
        start, end = (
            offset + code_points(text, annotation.get(key) or 0, "utf-8")
            for key in ("start_index", "end_index")
        )
        transcript.cite(page(annotation), (start, end) if start < end else None)
