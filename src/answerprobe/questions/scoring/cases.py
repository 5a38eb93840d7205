"""Gather what a scorer is given about an archived answer."""

from dataclasses import dataclass, field
from datetime import date
from pathlib import Path

from answerprobe.archive import Reader, sha256
from answerprobe.errors import InputError
from answerprobe.lifecycle.entries import payload_of
from answerprobe.questions.plan.model import Plan
from answerprobe.questions.plan.scoring import scorer_file
from answerprobe.questions.plan.slots import Slot
from answerprobe.questions.scorers.base import Case, ScorerError
from answerprobe.questions.state.attempts import ReadingEntry
from answerprobe.questions.state.scope import Scope
from answerprobe.questions.state.slots import SlotState


@dataclass(frozen=True)
class SlotResources:
    folder: Path | None
    """Where the study's files lie. None for a command that must not use them."""
    archive: Reader | None = None
    replies: tuple[tuple[str | None, int], ...] = ()
    files: dict[tuple[str, str | None], str] = field(default_factory=dict)
    """Those read so far, by name and hash. A command's answers share them."""

    def reply(self, about: str) -> str | None:
        entry = dict(self.replies).get(about)
        return _text(self.archive, entry) if self.archive and entry else None

    def file(self, name: str, hash: str | None) -> str:
        """It is read from beside the study, never from an archive, which may be a stranger's."""
        if (name, hash) not in self.files:
            self.files[name, hash] = self._read(name, hash)
        return self.files[name, hash]

    def _read(self, name: str, hash: str | None) -> str:
        assert self.folder is not None
        try:
            content = scorer_file(self.folder, name)
        except InputError as error:
            raise ScorerError(f"{name} {error}") from None
        if sha256(content) != hash:
            raise ScorerError(
                f"{name} is not the file that was registered; restore it, or list the scorers "
                "again in an amendment"
            )
        return content.decode()


def case_of(plan: Plan, slot: Slot, text: str, day: date) -> Case:
    question, tag = slot.question, slot.language
    facts = plan.facts_about(question)
    return Case.of(question.text, text, tag, facts, question.facts, day, plan.language_file(tag))


def archived_case(archive: Reader, scope: Scope, state: SlotState) -> Case:
    assert state.collected is not None
    return case_of(scope.plan, state.slot, text_of(archive, state), state.collected.day)


def text_of(archive: Reader, state: SlotState) -> str:
    assert state.collected is not None
    return _text(archive, state.collected.reading_entry)


def _text(archive: Reader, reading_entry: int) -> str:
    return payload_of(archive, reading_entry, ReadingEntry).reading.text or ""
