"""An answer that somebody copied from an app: its imported row stands for the response."""

from collections.abc import Sequence

from answerprobe.providers.body import Json
from answerprobe.providers.readings import Reading, Usage
from answerprobe.providers.transcript import ANSWERED, Transcript, page


def read(bodies: Sequence[Json]) -> Reading:
    row = bodies[-1]
    outcome = row.get("outcome", "observed")
    stated = "the imported row says so"
    if outcome in ("timed_out", "failed"):
        return Reading(outcome=outcome, reason=stated, model=row.get("model"))
    transcript = Transcript()
    transcript.say(row.get("text", ""))
    transcript.fetches_hidden = True
    for url in row.get("cited", []):
        transcript.cite(page(url), None)
    ending = ANSWERED if outcome == "observed" else (outcome, stated)
    # An app can show links without searching, and search without showing any.
    return transcript.reading(ending, row.get("model"), Usage()).model_copy(
        update={"searched": None}
    )
