"""A text, with what its markup and layout say about where a name begins and ends."""

import re
from typing import NamedTuple

from answerprobe.values.entities.spellings import Spelling, key_of
from answerprobe.values.text.answer import Answer

_MARKUP = re.compile(r"[*_\[\]`<>\t]")
_OPENS = re.compile(r"(?:[*_\[「『\"“„«]|<b>|<strong>)$")
AFTER_LABEL = frozenset(("", "\n", ":", "-", "—", "(", "|"))
REACH = 3
"""How many tokens a rule looks to either side."""


class Candidate(NamedTuple):
    first: int
    last: int
    """It is `text[first:last]`, without markup."""
    start: int
    end: int
    """The same in tokens."""
    spelling: Spelling


class Prose(Answer):
    def offsets_of(self, name: Candidate) -> tuple[int, int]:
        first = self.starts[self.opening(name)] if name.spelling.has_article else name.first
        return self._plain.starts[first], self._plain.ends[name.last - 1]

    def opening(self, name: Candidate) -> int:
        """Return its first token, with the article that it was registered with."""
        return name.start - (name.spelling.has_article and self.word(name.start - 1) == "the")

    def follows(self, at: int) -> bool:
        """Whether the token goes on from the one before it, with no markup between them."""
        if not 0 < at < len(self):
            return False
        gap = self.offsets(at - 1, at)[1], self.offsets(at, at + 1)[0]
        return not _MARKUP.search(self.source, *gap)

    def opens(self, at: int) -> bool:
        """Whether emphasis, a quotation or the text of a link begins at the token."""
        first, _ = self.offsets(at, at + 1)
        return bool(_OPENS.search(self.source[max(0, first - 8) : first]))

    def is_hyphen(self, at: int) -> bool:
        return super().is_hyphen(at) and self.source[self.offsets(at, at + 1)[0]] in "-‐‑"

    def leads_line(self, at: int) -> bool:
        """Whether a capital here may be due to its place alone, also after a sign or an emoji."""
        for probe in range(at, max(-1, at - REACH - 1), -1):
            if self.starts_statement(probe):
                return True
            if key_of(self.written[probe - 1]) or self.word(probe - 1) in (",", ";", "/", "'"):
                return False
        return False
