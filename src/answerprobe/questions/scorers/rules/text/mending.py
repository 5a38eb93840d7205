"""Text that was copied from a page: spaces are lost and citation numbers stick to years."""

import re
from collections.abc import Sequence

from answerprobe.questions.scorers.rules.text.terms import Wording
from answerprobe.values.text.answer import Answer
from answerprobe.values.text.markup import Plain

_RUN_ON = re.compile(r"(?<![\w./@#=-])(?:[a-z]{2,30}|The)(?=[A-Z]|\d{4})")
_CITED = re.compile(r"[a-z]{3}\d{1,3}\.(?!\d)")
_STUCK_NUMBER = re.compile(
    r"(?<![\d.,])(1\d{3}|20\d\d|\d{1,3}(?:,\d{3}){1,4})[1-9]{1,3}(?=[.,;:]?(?:\s|$))(?! [A-Z])"
)
_LETTERS = re.compile(r"[A-Za-z]{4,40}")


class Mended:
    """An answer as its writer meant it, and the way back to the original's offsets."""

    def __init__(self, answer: Answer, values: Sequence[str]) -> None:
        source = answer.source
        plain = Plain(source, range(len(source)), range(1, len(source) + 1))
        # Five digits are a year and a citation only where no value has so many.
        if not any(re.search(r"\d{5}", value) for value in values):
            plain = plain.rewrite(_STUCK_NUMBER, lambda match: match[1])
        if _RUN_ON.search(source) or _CITED.search(source):
            words = {word.lower() for value in values for word in _LETTERS.findall(value)}
            common = answer.language.words.common
            plain = plain.rewrite(_RUN_ON, lambda match: match[0] + " ")
            plain = plain.rewrite(_LETTERS, lambda match: _apart(match[0], words, common))
        if plain.text != source:
            answer = Answer(plain.text, answer.language, answer.question)
        self._plain, self.wording = plain, Wording(answer)

    def offsets(self, start: int, end: int) -> tuple[int, int]:
        """Return where the tokens stand in the original, in code points."""
        first, last = self.wording.text.offsets(start, end)
        return self._plain.starts[first], self._plain.ends[last - 1]


def _apart(run: str, words: set[str], common: frozenset[str]) -> str:
    """Part a word of a value from its neighbour: `ofgranite`, `Thorneand`, `Thornedesigned`."""
    for cut in range(2, len(run) - 1) if run.lower() not in words else ():
        left, right = run[:cut].lower(), run[cut:].lower()
        led = left in common and right in words and left not in ("in", "no")  # not `informal`
        if led or (left in words and (right in common or len(right) > 5 or run[cut].isupper())):
            return f"{run[:cut]} {run[cut:]}"
    return run
