"""Choose what a bundle leaves out, and look for the same words in what it keeps."""

import html
import io
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

from answerprobe.errors import InputError
from answerprobe.inputs.text import decode
from answerprobe.lifecycle.bundling import archived_files, blobs_left_out
from answerprobe.lifecycle.entries import payload_of
from answerprobe.lifecycle.method import BundleOptions, Withheld
from answerprobe.questions.sources.withholding import with_pages_withheld
from answerprobe.questions.state.attempts import ReadingEntry
from answerprobe.questions.state.slots import SlotState
from answerprobe.questions.state.study import QuestionState

_LEAST_TELLING = 25
"""A shorter answer, such as a name, may stand in a file of facts for a reason of its own."""


def withheld_answers(study: QuestionState, options: BundleOptions) -> Withheld:
    choice, reason = _Choice(study, options.withhold), (options.reason or "").strip()
    if bool(choice.answers) != bool(reason):
        raise InputError("Withholding needs both the answers to withhold and a reason.")
    gone = blobs_left_out(study, options)
    choice.require_absent_from({n: b for n, b in archived_files(study).items() if b not in gone})
    return Withheld(
        stand_ins=with_pages_withheld(study, choice.answers, choice.stand_ins()),
        reason=reason,
        answers=len(choice.answers),
        twins=choice.twins(),
    )


class _Choice:
    def __init__(self, study: QuestionState, names: Iterable[str]) -> None:
        """`names` are ids of answers or of assistants."""
        self._archive, self._study = study.archive, study
        self._planned = {id: state for id, (_, state) in study.ever_planned().items()}
        self.answers: dict[str, SlotState] = {}
        for name in names:
            own = [state for state in self._planned.values() if state.slot.assistant.id == name]
            chosen = own or [study.find(name)[1]]
            self.answers |= {state.slot.id: state for state in chosen if state.collected}
        self._texts = set(map(self._said, self.answers.values())) - {""}

    def stand_ins(self) -> dict[int, dict[str, Any]]:
        # The registered scope may hold verdicts that came after the slot was withdrawn.
        first = {id: s for each in self._study.rounds for id, s in each.scopes[0].slots.items()}
        states = [*self.answers.values(), *(first[id] for id in self.answers if id in first)]
        entries = map(self._archive.entry, sorted({seq for s in states for seq in s.entries}))
        return {
            entry.seq: brief
            for entry in entries
            if not entry.withheld
            and (
                brief := payload_of(self._archive, entry, self._study.KINDS[entry.kind]).stand_in()
            )
        }

    def twins(self) -> tuple[str, ...]:
        """Return the ids of the other answers that say word for word what a withheld one does."""
        others = self._planned.keys() - self.answers.keys() if self._texts else ()
        return tuple(sorted(id for id in others if self._said(self._planned[id]) in self._texts))

    def require_absent_from(self, files: dict[str, str]) -> None:
        """`files` has the blobs of the author's own files that the bundle keeps."""
        telling = [each for each in map(_letters, self._texts) if len(each) >= _LEAST_TELLING]
        for name, blob in files.items() if telling else ():
            content = _letters(_text_in(self._archive.blob(blob), name))
            if any(each in content for each in telling):
                raise InputError(
                    f"A withheld answer also stands in {name}, which the bundle would keep. No "
                    "bundle was written."
                )

    def _said(self, state: SlotState) -> str:
        if state.collected is None:
            return ""
        read = payload_of(self._archive, state.collected.reading_entry, ReadingEntry).reading
        return read.text or read.excluded_text or ""


def _text_in(content: bytes, name: str) -> str:
    with suppress(BadZipFile), ZipFile(io.BytesIO(content)) as workbook:
        markup = b"".join(map(workbook.read, workbook.namelist())).decode(errors="replace")
        return html.unescape(re.sub(r"<[^>]*>|_x000D_", "", markup))
    return decode(content, Path(name)).replace("\\n", "")


def _letters(text: str) -> str:
    """Files quote and break text in their own ways, so only letters and digits are compared."""
    return re.sub(r"[\W_]+", "", text)
