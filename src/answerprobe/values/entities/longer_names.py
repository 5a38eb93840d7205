"""Whether a registered name stands inside a longer one that is not registered."""

import re
import unicodedata
from functools import cached_property

from answerprobe.values.entities.neighbours import is_plain_after, is_plain_before
from answerprobe.values.entities.prose import AFTER_LABEL, REACH, Candidate, Prose
from answerprobe.values.entities.spellings import key_of, words
from answerprobe.values.text.answer import Answer
from answerprobe.values.text.tokens import (
    is_dense,
    is_digits,
    is_hangul,
    is_unspaced,
    is_word,
)

_KATAKANA, _HAN = re.compile("[ァ-ヺー]"), re.compile("[々\u3400-\u9fff]")
_KOREAN_ENDING = re.compile(
    r"(?:에서|에게|으로|부터|까지|보다|처럼|하고|같은|입니다|였습니다|이었습니다|습니다|밖에|조차|마다"
    r"|[은는이가을를의에와과도로만나랑요예다며고라인야죠든등께서지데란뿐일]){0,5}(?![가-힣])"
)
_DENSE_PLACE = re.compile(
    "大学|大學|银行|銀行|广场|廣場|大厦|大廈|机场|機場|大酒店|[市省区區县縣站]"
)
_JAPANESE_ENDING = re.compile("本店|店|等|様|及|又|以外|自体|[内前系製]")


class LongerNames:
    def __init__(
        self, prose: Prose, registered: set[int], common: frozenset[str], question: str
    ) -> None:
        """`registered` has the tokens of all registered names, which lengthen no other."""
        self._prose, self._question = prose, question
        self._registered, self._common = registered, common

    def is_whole(self, name: Candidate, *, is_ordinary: bool) -> bool | None:
        prose = self._prose
        if is_unspaced(prose.words[name.start]):
            following = prose.text[name.last : name.last + 1]
            return not (following and unicodedata.category(following) == "Mn")
        is_part = (
            self._runs_on(name)
            or (self._goes_on(name) and not is_plain_after(prose, name, is_ordinary=is_ordinary))
            or (self._began_before(name) and (is_ordinary or not is_plain_before(prose, name)))
        )
        return None if is_part else True

    def _runs_on(self, name: Candidate) -> bool:
        """Whether the letters that touch it make a longer word."""
        prose, text = self._prose, self._prose.text
        head, tail = text[name.first], text[name.last - 1]
        before, after = (
            prose.written[outer] if prose.joined(at) and prose.follows(at) else ""
            for at, outer in ((name.start, name.start - 1), (name.end, name.end % len(prose)))
        )
        if not is_dense(head) and is_digits(before):
            return True
        if after and is_hangul(after) and not _KOREAN_ENDING.match(text, name.last):
            return True
        if not is_dense(tail) and not is_dense(head):
            # `Formula1` and `3M`, but also the 24 of `24.50`.
            decimal = tail.isdigit() and after in (".", ",", ":") and prose.joined(name.end + 1)
            return decimal or after == "+" or (after.isalnum() and after.isascii())
        if (is_hangul(head) and is_hangul(before)) or (
            _KATAKANA.match(head) and _KATAKANA.match(before)
        ):
            return True
        if _KATAKANA.match(tail) and _KATAKANA.match(after):
            return True
        if not _HAN.match(tail) and not _HAN.match(head):
            return False
        if prose.language.code == "ja":
            goes_on = _HAN.match(after) and not _JAPANESE_ENDING.match(text, name.last)
            return bool((_HAN.match(head) and _HAN.match(before)) or (_HAN.match(tail) and goes_on))
        return bool(
            after and (prose.marks.at("venues", name.end) or _DENSE_PLACE.match(text, name.last))
        )

    def _goes_on(self, name: Candidate) -> bool:
        """Whether a capitalized word continues it, as in `Mill Bakery & Deli`."""
        prose, at = self._prose, name.end
        word = prose.word(at)
        if not prose.follows(at) or at in self._registered:
            return False
        if word == "'" and prose.joined(at + 1):
            is_short = len(name.spelling.words) == 1 and prose.word(at + 1) == "s"
            return prose.word(at + 1) == "t" or (is_short and self._is_name_word(at + 2, at + 2))
        is_inside = word == "and" and prose.opens(prose.opening(name))
        if prose.is_hyphen(at) or word == "&" or is_inside:
            return self._is_name_word(at + 1, at + 1)
        while prose.word(at) in words("links") and at - name.end < REACH:
            at += 1
        dated = any(prose.marks.at(tag, at) for tag in ("days", "short_days", "months"))
        return self._is_name_word(at, at) and not dated and word not in words("company_forms")

    def _began_before(self, name: Candidate) -> bool:
        """Whether a capitalized word leads into it, as in `Old Mill Bakery`."""
        prose, start = self._prose, self._prose.opening(name)
        at, word = start - 1, prose.word(start - 1)
        if not prose.follows(start) or at in self._registered:
            return False
        if word == "'" and prose.joined(start):
            return prose.word(at - 1) == "o"  # O'Neill, but not l'Atelier
        if prose.is_hyphen(at) or word == "&":
            return self._is_name_word(at - 1, at)
        if word == "s" and prose.word(at - 1) == "'":
            return self._is_name_word(at - 2, at - 1) and len(name.spelling.words) == 1
        if word == "." and prose.word(at - 1) in ("st", "mt", "dr"):
            return not prose.capitalized(at - 2) and prose.capitalized(at - 1)
        if word == "and" and at > 0 and prose.opens(at - 1):
            return self._is_name_word(at - 1, at)
        while prose.word(at) in words("links") and start - at < REACH:
            at -= 1
        if not self._is_name_word(at, at + 1):
            return False
        if not prose.leads_line(at):
            return True
        return self._opens_a_name(at, name, is_linked=at < start - 1)

    def _opens_a_name(self, at: int, name: Candidate, *, is_linked: bool) -> bool:
        """The first word of a sentence has a capital anyway: `Try Mill Bakery`."""
        prose, word = self._prose, key_of(self._prose.written[at])
        if word in words("openers") or (len(word) > 6 and word.endswith(("ly", "ing"))):
            return False
        if word in words("name_starts") or prose.opens(at) or prose.marks.at("venues", at):
            return True
        following = prose.word(name.end)
        is_subject = following in AFTER_LABEL or following in prose.language.words.equals
        # Only for English are the words that open a sentence listed well.
        return is_subject or (prose.language.code == "en" and not is_linked)

    def _is_name_word(self, at: int, joint: int) -> bool:
        """Whether the token may be a part of an unregistered name. The question's town is not."""
        prose, word = self._prose, self._prose.word(at)
        if not (prose.capitalized(at) and is_word(word) and prose.follows(joint)):
            return False
        if prose.written[at].isupper() and word in words("openers"):
            return False
        return not (at in self._registered or word in self._common or word in self._places)

    @cached_property
    def _places(self) -> set[str]:
        """The capitalized words after the question's `in` or `near`."""
        question, places, is_place = Answer(self._question, self._prose.language), set(), False
        for at, word in enumerate(question.words):
            if is_place and question.capitalized(at) and not question.marks.at("venues", at):
                places.add(word)
            else:
                is_place = bool(question.marks.at("locatives", at))
        return places
