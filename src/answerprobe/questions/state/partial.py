"""Parts of a study's state, which spare replaying a large archive."""

from collections.abc import Iterable

from answerprobe.archive import Entry, Reader
from answerprobe.lifecycle.entries import Amendment, Withholding
from answerprobe.questions.state.attempts import ImportEntry, RunEntry
from answerprobe.questions.state.rounds import NewRound
from answerprobe.questions.state.study import QuestionState

_ABOUT_ALL = [each.KIND for each in (Amendment, NewRound, RunEntry, ImportEntry, Withholding)]
_NO_ID = "none"


class _PartialState(QuestionState):
    def __init__(self, archive: Reader, start: str) -> None:
        self._start = start
        super().__init__(archive)

    def take_all(self, entries: Iterable[Entry]) -> None:
        for _ in self._replay(entries):
            pass

    def _require_seen(self, seen: int) -> None:
        """It has too few slots to count the answers."""


def state_of_plans(archive: Reader) -> QuestionState:
    """Return a state that has the plan and its amendments, and no slot."""
    state = _PartialState(archive, _NO_ID)
    state.take_all(archive.entries_of([Amendment.KIND]))
    return state


def state_with_answer(archive: Reader, typed: str) -> QuestionState:
    """Return a state in which `find(typed)` gives the whole trail. It may lack all other slots."""
    state = _PartialState(archive, start := typed.strip().lower())
    entries = [
        entry
        for entry in archive.entries_naming("slot", start, _ABOUT_ALL)
        if entry.kind in _ABOUT_ALL or str((entry.payload or {}).get("slot", " ")).startswith(start)
    ]
    kinds = {entry.kind for entry in entries}
    # A withheld entry names no slot, and a closed round's amended plan rests on all its answers.
    if not start or Withholding.KIND in kinds or {Amendment.KIND, NewRound.KIND} <= kinds:
        return QuestionState(archive).catch_up()
    state.take_all(entries)
    return state
