"""Find the statement that a citation marker or link supports."""

import re
from bisect import bisect_right

_TARGET = r"\((?P<url>https?://(?:[^\s()]|\([^\s()]{0,500}\)){1,4000})(?: \"[^\"\n]{0,500}\")?\)"
_LABEL = r"\[(?:[^\[\]\n]|\[[^\[\]\n]{0,100}\]){0,500}\]"
LINK = re.compile(_LABEL + _TARGET)
NUMBERS = re.compile(r"\[(?:web:|page:)?(?P<numbers>[0-9]{1,4}(?:, ?[0-9]{1,4}){0,20})\](?!\(http)")
CURSOR = re.compile(r"【(?P<numbers>[0-9]{1,4})†[^】\n]{0,200}】")
CODE = re.compile(r"```.*?(?:```|\Z)|`[^`\n]{1,500}`", re.DOTALL)

_ANY_TARGET = _TARGET.replace("?P<url>", "?:")
# Markers say nothing themselves. A link inside a sentence does, but its target does not.
_MARKER = re.compile(
    rf"\((?:{_LABEL}{_ANY_TARGET}[,; ]{{0,3}}){{1,20}}\)|\[\[?[0-9]{{1,4}}\]?\]{_ANY_TARGET}"
    rf"|{NUMBERS.pattern}|【[^】\n]{{0,200}}】|(?<=\]){_ANY_TARGET}"
)
_BLANK = "\0"
_STOP = re.compile(r"\n|[。！？][」』）”*]{0,4}|[.!?][*_\"'”’)]{0,4}(?=[\s\0]|\Z)")
_RUNS_ON = re.compile(r" {1,4}[^\W_]")
_ABBREVIATION = re.compile(r"(?:^|[\s(.])(?:[^\W\d_]|[A-Z][a-z]|Mrs|[0-9]{1,2})\Z")
_SPACE = " \t\r\n\u00a0\u3000" + _BLANK


class Statements:
    """The sentences of one text."""

    def __init__(self, text: str) -> None:
        self._text = _MARKER.sub(lambda marker: _BLANK * len(marker[0]), text)
        stops = [stop.end() for stop in _STOP.finditer(self._text) if self._ends_sentence(stop)]
        self._spans = [
            span
            for start, end in zip([0, *stops], [*stops, len(text)], strict=True)
            if (span := self._trimmed(start, end))
        ]

    def at(self, position: int) -> tuple[int, int] | None:
        """Return the sentence that holds `position`, or that ends just before it."""
        index = bisect_right(self._spans, position, key=lambda span: span[0])
        return self._spans[max(index - 1, 0)] if self._spans else None

    def _ends_sentence(self, stop: re.Match[str]) -> bool:
        following = _RUNS_ON.match(self._text, stop.end())
        if stop[0] != "." or not following:
            return True
        before = self._text[max(0, stop.start() - 6) : stop.start()]
        return not (following[0][-1].islower() or _ABBREVIATION.search(before))

    def _trimmed(self, start: int, end: int) -> tuple[int, int] | None:
        sentence = self._text[start:end]
        if not any(character.isalnum() for character in sentence):
            return None
        return end - len(sentence.lstrip(_SPACE)), start + len(sentence.rstrip(_SPACE))
