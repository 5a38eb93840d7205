"""An answer that somebody copied from an app: its imported row stands for the response."""

from collections.abc import Sequence

from answerprobe.providers.body import Json
from answerprobe.providers.endings import ANSWERED
from answerprobe.providers.readings import Reading, Usage
from answerprobe.providers.sources.links import MARKERS, numbers_in, without_code
from answerprobe.providers.sources.lists import addresses_in
from answerprobe.providers.sources.notes import Notes
from answerprobe.providers.transcript import Transcript, page


def read(bodies: Sequence[Json]) -> Reading:
    row = bodies[-1]
    outcome = row.get("outcome", "observed")
    stated = "the imported row says so"
    if outcome in ("timed_out", "failed"):
        return Reading(outcome=outcome, reason=stated, model=row.get("model"))
    transcript = Transcript()
    transcript.say(row.get("text", ""))
    transcript.fetches_hidden = True
    listed = [page(url) for cell in row.get("cited", []) for url in _addresses(cell)]
    if listed and _markers_count_in_list(without_code(transcript.text), len(listed)):
        transcript.cite_markers(MARKERS, dict(enumerate(listed, 1)))
    for each in listed:
        transcript.cite(each, None)
    ending = ANSWERED if outcome == "observed" else (outcome, stated)
    # An app can show links without searching, and search without showing any.
    return transcript.reading(ending, row.get("model"), Usage()).model_copy(
        update={"searched": None}
    )


def _addresses(cell: str) -> list[str | None]:
    try:
        return addresses_in(cell) if cell else [None]
    except ValueError:  # `import` refuses such a cell, but an archive may hold one
        return [cell]


def _markers_count_in_list(text: str, length: int) -> bool:
    """Whether `[n]` can mean the row's nth address: the text has no list, and each n fits."""
    numbers = [number for marker in MARKERS.finditer(text) for number in numbers_in(marker)]
    return all(1 <= number <= length for number in numbers) and not Notes(text).has_numbers
