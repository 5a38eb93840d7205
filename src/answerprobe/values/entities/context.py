"""Whether words that are spelled like a registered name are that name where they stand.

Each rule returns True, False, or None where the text cannot tell.
"""

import re
import unicodedata
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from answerprobe.values.entities.spellings import Spelling, key_of, words
from answerprobe.values.kinds import address, email, url
from answerprobe.values.kinds.address.words import is_own, leads, street_word
from answerprobe.values.text.answer import Answer
from answerprobe.values.text.language import common_words
from answerprobe.values.text.tokens import (
    is_dense,
    is_digits,
    is_hangul,
    is_unspaced,
    is_word,
)

_REST = r"(?:[^\s<>\"|(),。、「」]|,(?=[!-~])|\([^\s()]{0,200}\))*+"
_LINK = re.compile(rf"(?i:https?://|www\.|mailto:){_REST}|(?<![^\s(])[@#](?=[A-Za-z])[\w.]+")
_PATH = re.compile(rf"(?=[/?#]){_REST}")
_MARKUP = re.compile(r"[*_\[\]`<>\t]")
_OPENS = re.compile(r"(?:[*_\[「『\"“„«]|<b>|<strong>)$")
_CLOSES = re.compile(r"[:.,]?(?:[*_\]」』\"”“»]|</)")
_AFTER_LABEL = frozenset(("", "\n", ":", "-", "—", "(", "|"))
_KATAKANA, _HAN = re.compile("[ァ-ヺー]"), re.compile("[々\u3400-\u9fff]")
_KOREAN_ENDING = re.compile(
    r"(?:에서|에게|으로|부터|까지|보다|처럼|하고|같은|입니다|였습니다|이었습니다|습니다|밖에|조차|마다"
    r"|[은는이가을를의에와과도로만나랑요예다며고라인야죠든등께서지데란뿐일]){0,5}(?![가-힣])"
)
_DENSE_STREET = re.compile(
    r"[东西南北中東]?(?:路(?![线線过過程])|街|大道|大街|胡同|通り|[一二三四五六七八九]丁目)"
)
_DENSE_PLACE = re.compile(
    "大学|大學|银行|銀行|广场|廣場|大厦|大廈|机场|機場|大酒店|[市省区區县縣站]"
)
_JAPANESE_ENDING = re.compile("本店|店|等|様|及|又|以外|自体|[内前系製]")
_REACH = 3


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
        for probe in range(at, max(-1, at - _REACH - 1), -1):
            if self.starts_statement(probe):
                return True
            if key_of(self.written[probe - 1]) or self.word(probe - 1) in (",", ";", "/", "'"):
                return False
        return False


class Context:
    def __init__(self, prose: Prose, names: Sequence[Candidate], question: str) -> None:
        self._prose, self._question = prose, question
        self._registered = {at for name in names for at in range(prose.opening(name), name.end)}
        self._common = prose.language.words.common | common_words("en")

    def is_name(self, name: Candidate) -> bool | None:
        rules = (self._outside_links, self._outside_addresses, self._used_as_name, self._is_whole)
        verdicts = {rule(name) for rule in rules}
        return False if False in verdicts else None if None in verdicts else True

    def _outside_links(self, name: Candidate) -> bool:
        """A name such as `Booking.com` may be the whole of a bare address."""
        inside = self._in_links.get(name.start) or self._in_links.get(name.end - 1)
        return not inside or (inside == (name.start, name.end) and "." in name.spelling.signs)

    @cached_property
    def _in_links(self) -> dict[int, tuple[int, int]]:
        prose = self._prose
        spans = [(each.start, each.end) for each in email.find(prose, ())]
        done = 0
        for each in url.find(prose, ()):
            if each.start >= done:
                path = _PATH.match(prose.text, prose.ends[each.end - 1])
                done = prose.tokens_at(*path.span())[1] if path and path[0] != "?" else each.end
                spans.append((each.start, done))
        spans += [prose.tokens_at(*match.span()) for match in _LINK.finditer(prose.text)]
        return {at: span for span in spans for at in range(*span)}

    def _outside_addresses(self, name: Candidate) -> bool | None:
        prose = self._prose
        if prose.text.endswith(("ถนน", "ซอย"), 0, name.first):
            return False
        if is_dense(prose.words[name.end - 1]) and _DENSE_STREET.match(prose.text, name.last):
            return False
        if self._is_label(name) or is_digits(name.spelling.words[0]):
            return True
        after = prose.follows(name.end) and street_word(prose, name.end)
        if after and not after.name and not leads(after):
            is_plain = after.sort in ("street", "road", "avenue", "lane")
            if is_plain or prose.capitalized(name.end):
                return False
        before = name.start - 1
        while prose.word(before) in words("links") and name.start - before < _REACH:
            before -= 1
        street = prose.follows(before + 1) and street_word(prose, before)
        if street and leads(street) and is_own(street, prose.language.code):
            return False
        span = self._in_addresses.get(name.start)
        if span and name.end <= span[1] and not self._is_named_for_a_street(name):
            # What follows a street and a comma may be its town, or the next name of a list.
            return None if "," in prose.words[span[0] : name.start] else False
        if street_word(prose, name.end - 1) and prose.word(name.start - 1) in (
            "on",
            "along",
            "off",
        ):
            return None
        return True

    def _is_named_for_a_street(self, name: Candidate) -> bool:
        """`Kiln Street Café` goes on where an address would end."""
        streets = (street_word(self._prose, at) for at in range(name.start + 1, name.end - 1))
        return any(street and not leads(street) for street in streets)

    @cached_property
    def _in_addresses(self) -> dict[int, tuple[int, int]]:
        found = (each for each in address.find(self._prose, ()) if not each.faint)
        return {at: (each.start, each.end) for each in found for at in range(each.start, each.end)}

    def _used_as_name(self, name: Candidate) -> bool | None:
        """Tell `Boots` from `boots`, and `Next sells coats` from `Next, turn left`."""
        prose, spelling = self._prose, name.spelling
        written = prose.text[name.first : name.last]
        is_ordinary = self._is_ordinary(name)
        if written.lower() == written.upper():  # digits, or a script without capitals
            return (self._is_label(name) or None) if is_ordinary else True
        if written.islower() and spelling.has_capital:
            if not self._is_spaced_alike(name) or (is_ordinary and len(spelling.words) == 1):
                return False
            if is_ordinary:
                return None
            if self._is_label(name):
                return True
            is_telling = sum(len(word) > 1 for word in spelling.words) > 1 or self._has_no_capitals
            return (is_telling and not self._is_described(name)) or None
        if not is_ordinary or self._is_label(name):
            return True
        if written.islower():
            return None
        if prose.setting("capital_nouns") and spelling.ordinary:
            return None
        if not prose.leads_line(name.start):
            before = name.start - 1  # in a title, every word has a capital
            return not prose.capitalized(before) or prose.leads_line(before) or None
        following = prose.word(name.end)
        is_listed = following in ("and", "or") and name.end + 1 in self._registered
        return is_listed or following in words("doings") or not written[1:].islower() or None

    def _is_ordinary(self, name: Candidate) -> bool:
        spelling, prose = name.spelling, self._prose
        if spelling.ordinary is not None:
            return spelling.ordinary
        if len(spelling.key) == 1 or spelling.key.isdigit():
            return True
        if is_dense(spelling.words[0]):
            return False
        word = spelling.key
        if len(spelling.words) > 1:
            # `Good Coffee` and `Bread and Butter` are phrases as well, and `Mill Bakery` is none.
            describes = spelling.words[0] not in words("things") or "and" in spelling.words
            return describes and all(map(self._is_everyday, spelling.words))
        if self._is_everyday(word):
            return True
        venue = prose.marks.at("venues", name.start) and len(word) < 11
        return bool(venue) or (word in self._small_words and prose.capitalized(name.start))

    def _is_everyday(self, word: str) -> bool:
        lists = ("things", "qualities", "openers")
        return word in self._common or any(word in words(name) for name in lists)

    @cached_property
    def _small_words(self) -> set[str]:
        prose, links = self._prose, self._in_links
        return {key_of(w) for at, w in enumerate(prose.written) if w.islower() and at not in links}

    @cached_property
    def _has_no_capitals(self) -> bool:
        return self._prose.text.islower()

    def _is_spaced_alike(self, name: Candidate) -> bool:
        """`now here` is not `Nowhere`."""
        written = self._prose.text[name.first : name.last]
        return " " not in written or len(name.spelling.words) > 1

    def _is_described(self, name: Candidate) -> bool:
        """Whether it ends a phrase such as `a quiet coffee house`."""
        prose = self._prose
        for at in range(name.start - 1, name.start - 1 - _REACH, -1):
            if prose.word(at) in words("determiners") or prose.marks.at("articles", at):
                return True
            if not prose.is_content(at):
                break
        return False

    def _is_label(self, name: Candidate) -> bool:
        """Whether it stands by itself: in emphasis or quotes, or as the head of an item."""
        prose, start = self._prose, self._prose.opening(name)
        last = prose.offsets_of(name)[1]
        if prose.opens(start) and _CLOSES.match(prose.source, last):
            # `**Next:** turn left` labels a step, unless it heads an item.
            return prose.layout.sentence(start).listed or prose.word(name.end) != ":"
        ends = prose.word(name.end) in _AFTER_LABEL and not prose.is_hyphen(name.end)
        is_item = prose.layout.sentence(start).listed or prose.word(name.end) != ":"
        return ends and is_item and prose.leads_line(start)

    def _is_whole(self, name: Candidate) -> bool | None:
        prose = self._prose
        if is_unspaced(prose.words[name.start]):
            following = prose.text[name.last : name.last + 1]
            return not (following and unicodedata.category(following) == "Mn")
        is_part = self._runs_on(name) or self._goes_on(name) or self._began_before(name)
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
        while prose.word(at) in words("links") and at - name.end < _REACH:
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
        while prose.word(at) in words("links") and start - at < _REACH:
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
        is_subject = following in _AFTER_LABEL or following in prose.language.words.equals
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
