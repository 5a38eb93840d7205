"""Text that was copied from a page: spaces are lost and citation numbers stick to years."""

import re
from collections.abc import Iterator

from answerprobe.questions.scorers.rules.text.terms import MOST_HITS, Wording
from answerprobe.values.text.answer import Answer
from answerprobe.values.text.markup import Plain

_RUN_ON = re.compile(r"(?<![\w./@#=-])([A-Za-z][a-z]{0,30})(?=[A-Z]|\d{4})")
_CITED = re.compile(r"[a-z]{3}\d{1,3}\.(?!\d)")
_SPLIT_DECIMAL = re.compile(r"(?<![\d.])(\d{1,4}\.) (\d{1,4})(?!\d)")
_WORD = re.compile(r"[a-z]{4,30}|\d+")
_LEAD = re.compile(r"(?<![\w./@#=-])[a-z]{2,}\Z")
_LONGEST_SMALL_WORD = 8
_LONGEST_SENTENCE = 400
# `Informal` has lost no space.
_DENYING = ("in", "im", "no", "not", "on", "over", "un")
_STUCK_NUMBER = re.compile(
    r"(?<![\d.,])(1\d{3}|20\d\d|\d{1,3}(?:,\d{3}){1,4})[1-9]{1,3}(?=[.,;:]?(?:\s|$))(?! [A-Z])"
)


class Mended:
    """An answer as its writer meant it, and the way back to the original's offsets."""

    def __init__(self, answer: Answer, values: list[str]) -> None:
        source, own = answer.source, " ".join(values)
        plain = Plain(source, range(len(source)), range(1, len(source) + 1))
        # Five digits are a year and a citation only where the value sought holds such a number.
        if re.search(r"\d{4}|\d,\d{3}", own) and not re.search(r"\d{5}", own):
            plain = plain.rewrite(_STUCK_NUMBER, lambda match: match[1])
        if re.search(r"\d\.\d", own):
            plain = plain.rewrite(
                _SPLIT_DECIMAL, lambda m: m[1] + m[2] if m[1] + m[2] in own else m[0]
            )
        common = answer.language.words.common
        seams = [m.end() for m in _RUN_ON.finditer(plain.text) if _lost_a_space(m[1], common)]
        seams = sorted({*seams, *_glued(answer, plain.text, own.lower(), copied=bool(seams))})
        self._plain = _with_spaces(plain, seams) if seams else plain
        self.source = source
        if self._plain.text == source:
            self.wording = Wording(answer)
            return
        text = Answer(self._plain.text, answer.language, answer.question)
        moved = {seam + count for count, seam in enumerate(seams, 1)}
        tokens = range(len(text) if seams else 0)
        self.wording = Wording(
            text, frozenset(at for at in tokens if text.offsets(at, at + 1)[0] in moved)
        )

    def offsets(self, start: int, end: int) -> tuple[int, int]:
        """Return where the tokens stand in the original, in code points."""
        first, last = self.wording.text.offsets(start, end)
        return self._plain.starts[first], self._plain.ends[last - 1]


def _lost_a_space(word: str, common: frozenset[str]) -> bool:
    """Whether the letters before a capital are a word of their own, unlike `Mc`."""
    if word.islower():
        return len(word) > 1 or word == "a"
    return len(word) > 2 and (word.lower() in common or (len(word) > 6 and word[-3:] in common))


def _glued(answer: Answer, text: str, own: str, *, copied: bool) -> Iterator[int]:
    """Find where a small word runs into a word of the value: `thetown hall`.

    It takes another sign of copying, or the value's next word, as `island` is not `is land`.
    """
    common = answer.language.words.common
    for word in set(_WORD.findall(own)):
        at = -1
        for _ in range(MOST_HITS):
            if (at := text.find(word, at + 1)) < 0:
                break
            lead = _LEAD.search(text, max(0, at - _LONGEST_SMALL_WORD), at)
            if lead and lead[0] in common and lead[0] not in _DENYING and lead[0] + word not in own:
                pair = " ".join(text[at : at + _LONGEST_SENTENCE].split()[:2]).rstrip(".,")
                cited = _CITED.search(text, at, at + _LONGEST_SENTENCE)
                if copied or cited or (" " in pair and pair in own):
                    yield at


def _with_spaces(plain: Plain, seams: list[int]) -> Plain:
    pieces: list[str] = []
    starts: list[int] = []
    ends: list[int] = []
    for first, last in zip([0, *seams], [*seams, len(plain.text)], strict=True):
        pieces.append(plain.text[first:last])
        starts += [*plain.starts[first:last], plain.ends[last - 1]]
        ends += [*plain.ends[first:last], plain.ends[last - 1]]
    return Plain(" ".join(pieces), starts, ends)
