"""Read an attempt's replies, in whichever wire format they are."""

from collections.abc import Callable, Sequence

from answerprobe.providers.body import MAX_NESTING, Json, parse
from answerprobe.providers.faults import error_ending, error_message, is_blocked
from answerprobe.providers.formats import (
    chat,
    conversations,
    converse,
    generate_content,
    interactions,
    messages,
    pasted,
    responses,
)
from answerprobe.providers.formats.usage import read_usage
from answerprobe.providers.readings import Reading, Usage
from answerprobe.providers.replies import Reply
from answerprobe.providers.routes import ROUTES
from answerprobe.providers.streams import unstreamed
from answerprobe.providers.transcript import with_links

VERSION = "2"
"""Archived with each reading. It rises whenever the same bytes would be read differently."""

PASTED = "pasted"
"""Stands for the provider of an answer that was imported as text."""

_BLOCKING = (400, 403, 422, 451)
"""The statuses with which content filters answer."""

# A format is known by a key of its own, since one provider may speak several.
_FORMATS: dict[str, Callable[[Sequence[Json]], Reading]] = {
    "choices": chat.read,
    "stopReason": converse.read,
    "output": responses.read,
    "stop_reason": messages.read,
    "candidates": generate_content.read,
    "promptFeedback": generate_content.read,
    "outputs": conversations.read,
    "steps": interactions.read,
}


def read(provider: str, replies: Sequence[Reply], *, search_offered: bool) -> Reading:
    """Return what the replies of one attempt say. Anything unknown is `failed`, never a guess."""
    *earlier, last = replies
    if failure := _failure(last):
        # The turns before a failed one were billed all the same.
        before = read(provider, earlier, search_offered=search_offered) if earlier else None
        return failure.model_copy(update={"usage": before and before.usage})
    bodies = [body for reply in replies if (body := parse(unstreamed(reply.body))) is not None]
    if len(bodies) < len(replies):
        unreadable = f"is not a JSON object in UTF-8 of at most {MAX_NESTING} levels"
        fault = unreadable if last.body.strip() else "is empty"
        return Reading(outcome="failed", reason=f"the response {fault}")
    reading = _read_bodies(provider, bodies)
    hides = provider in ROUTES and not ROUTES[provider].shows_searches
    if hides or provider == PASTED:
        reading = with_links(reading)
    uncited = reading.retrieved and not reading.cited
    if uncited and responses.cites_only_if_told(bodies[-1], last.request):
        return reading.model_copy(update={"citations_hidden": True})
    if hides and search_offered and not reading.searched:
        return reading.model_copy(update={"searched": None, "retrieved": None})
    return reading


def _failure(reply: Reply) -> Reading | None:
    if reply.breakdown:
        late = reply.breakdown.kind == "timeout"
        return Reading(outcome="timed_out" if late else "failed", reason=reply.breakdown.message)
    if reply.status is None or not 200 <= reply.status < 300:
        body = parse(unstreamed(reply.body))
        reason = ": ".join(filter(None, [f"HTTP {reply.status}", error_message(body)]))
        blocked = reply.status in _BLOCKING and is_blocked(body)
        return Reading(outcome="refused" if blocked else "failed", reason=reason)
    return None


def _read_bodies(provider: str, bodies: Sequence[Json]) -> Reading:
    last = bodies[-1]
    reader = next((reader for key, reader in _FORMATS.items() if key in last), None)
    if provider == PASTED:
        reader = pasted.read
    try:
        if reader:
            return reader(bodies)
    except (LookupError, TypeError, AttributeError, ValueError):
        pass  # readers assume the documented shape; any other ends here
    if not error_message(last):
        return Reading(outcome="failed", reason="the response has an unknown shape")
    outcome, reason = error_ending(last)
    usage = read_usage(last.get("usage"), None)
    return Reading(outcome=outcome, reason=reason, usage=None if usage == Usage() else usage)
