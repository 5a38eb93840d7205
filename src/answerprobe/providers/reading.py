"""Read an attempt's replies, in whichever wire format they are."""

from collections.abc import Callable, Sequence

from answerprobe.providers.body import MAX_NESTING, Json, parse
from answerprobe.providers.faults import error_message
from answerprobe.providers.formats import (
    chat,
    conversations,
    generate_content,
    messages,
    pasted,
    responses,
)
from answerprobe.providers.readings import Reading
from answerprobe.providers.replies import Reply
from answerprobe.providers.routes import ROUTES
from answerprobe.providers.transcript import error_ending

VERSION = "1"
"""Archived with each reading. It rises whenever the same bytes would be read differently."""

PASTED = "pasted"
"""Stands for the provider of an answer that was imported as text."""

# A format is known by a key of its own, since one provider may speak several.
_FORMATS: dict[str, Callable[[Sequence[Json]], Reading]] = {
    "choices": chat.read,
    "output": responses.read,
    "stop_reason": messages.read,
    "candidates": generate_content.read,
    "promptFeedback": generate_content.read,
    "outputs": conversations.read,
}


def read(provider: str, replies: Sequence[Reply], *, search_offered: bool) -> Reading:
    """Return what the replies of one attempt say. Anything unknown is `failed`, never a guess."""
    *earlier, last = replies
    if failure := _failure(last):
        # The turns before a failed one were billed all the same.
        before = read(provider, earlier, search_offered=search_offered) if earlier else None
        return failure.model_copy(update={"usage": before and before.usage})
    bodies = [body for reply in replies if (body := parse(reply.body)) is not None]
    if len(bodies) < len(replies):
        unreadable = f"is not a JSON object in UTF-8 of at most {MAX_NESTING} levels"
        fault = unreadable if last.body.strip() else "is empty"
        return Reading(outcome="failed", reason=f"the response {fault}")
    reading = _read_bodies(provider, bodies)
    hides = provider in ROUTES and not ROUTES[provider].shows_searches
    if hides and search_offered and not reading.searched:
        return reading.model_copy(update={"searched": None, "retrieved": None})
    return reading


def _failure(reply: Reply) -> Reading | None:
    if reply.breakdown:
        late = reply.breakdown.kind == "timeout"
        return Reading(outcome="timed_out" if late else "failed", reason=reply.breakdown.message)
    if reply.status is None or not 200 <= reply.status < 300:
        said = error_message(parse(reply.body))
        return Reading(outcome="failed", reason=f"HTTP {reply.status}" + f": {said}" * bool(said))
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
    reason = error_ending(last)[1] if error_message(last) else "the response has an unknown shape"
    return Reading(outcome="failed", reason=reason)
