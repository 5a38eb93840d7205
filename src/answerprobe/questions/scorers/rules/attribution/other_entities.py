"""Where an answer names a place that is not the subject."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from answerprobe.values.text.answer import Answer
from answerprobe.values.text.layout import Span
from answerprobe.values.text.lexicon import Mark
from answerprobe.values.text.tokens import akin, is_dense, tokens_per_word

OtherEntity = Literal["declared", "named"]
"""`another museum` is declared to be another; `the Train Museum` only has another name."""
_LONGEST_NAME = 5
_REACH = 3


@dataclass(frozen=True)
class KnownWords:
    """The words of the question, and of the subjects' names and addresses."""

    words: set[str]
    run: str
    """The question and the names without their spaces."""

    def has(self, word: str) -> bool:
        """Whether the question or a name holds the word, perhaps inflected or in a compound."""
        if word in self.words or (len(word) > 3 and word in self.run):
            return True
        return len(word) > 3 and any(
            akin(word, other) for other in self.words if other[0] == word[0]
        )


class OtherEntities:
    def __init__(self, answer: Answer, known: KnownWords) -> None:
        self._answer, self._known = answer, known

    def find(self) -> list[tuple[int, int, OtherEntity]]:
        marks = self._answer.marks
        found: list[tuple[int, int, OtherEntity]] = [
            (mark.start, mark.end, "declared") for mark in marks.all("elsewhere")
        ]
        # A heading that says only `Nearby:`
        alone = (m for m in marks.all("other") if self._answer.starts_sentence(m.start))
        found += [(m.start, m.end, "declared") for m in alone if self._answer.word(m.end) == ":"]
        # A name that is translated or transliterated cannot be told from another name.
        same_script = self._answer.language.code == self._answer.question.language.code
        for venue in (*marks.all("venues"), *marks.all("branches")):
            reach = _REACH * tokens_per_word(self._answer.words[venue.start])
            clause = self._answer.layout.clause(venue.start, venue.end)
            before = marks.within("other", max(clause.start, venue.start - reach), venue.start)
            if before or marks.at("other_after", venue.end):
                found.append((venue.start, venue.end, "declared"))
            elif same_script and (name := self._other_name(venue)):
                found.append((*name, "named"))
        return sorted(found)

    def _other_name(self, venue: Mark) -> Span | None:
        """Return the name around a word such as `Museum`, if it is not the subject's."""
        answer = self._answer
        if is_dense(answer.words[venue.start]):
            before = range(venue.start - 2, venue.start)
            whole = all(answer.is_content(at) and answer.joined(at + 1) for at in before)
            pair = "".join(answer.words[before.start : before.stop])
            tags = ("plain_words", "about", "topics")
            known = pair in self._known.run or any(
                answer.marks.ending(t, venue.start) for t in tags
            )
            return Span(before.start, venue.end) if whole and not known else None
        branch = answer.marks.at("branches", venue.start)
        if not (branch or answer.capitalized(venue.start)):
            return None
        name = [*self._name_words(venue.start - 1, -1), *self._name_words(venue.end, 1)]
        unknown = [at for at in name if not self._known.has(answer.words[at])]
        if not unknown or (len(unknown) < len(name) and not branch):
            return None
        return Span(min(*name, venue.start), max(*name, venue.end - 1) + 1)

    def _name_words(self, at: int, step: int) -> Iterator[int]:
        answer, links = self._answer, 0
        for probe in range(at, at + step * _LONGEST_NAME, step):
            if answer.capitalized(probe) and answer.is_content(probe):
                tags = ("topics", "about", "plain_words", "days", "venues", "now", "open")
                if answer.marks.past_any(tags, probe) > probe:
                    return
                yield probe
            elif step > 0 and answer.marks.at("name_links", probe) and probe - at == links < 2:
                links += 1
            else:
                return
