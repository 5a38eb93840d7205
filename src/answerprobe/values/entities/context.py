"""Whether words that are spelled like a registered name are that name where they stand.

Each rule returns True, False, or None where the text cannot tell.
"""

import re
from collections.abc import Sequence
from functools import cached_property

from answerprobe.values.entities.longer_names import LongerNames
from answerprobe.values.entities.prose import AFTER_LABEL, REACH, Candidate, Prose
from answerprobe.values.entities.spellings import key_of, words
from answerprobe.values.kinds import address, email, url
from answerprobe.values.kinds.address.words import is_own, leads, street_word
from answerprobe.values.text.language import common_words
from answerprobe.values.text.tokens import (
    is_dense,
    is_digits,
)

_REST = r"(?:[^\s<>\"|(),。、「」]|,(?=[!-~])|\([^\s()]{0,200}\))*+"
_LINK = re.compile(rf"(?i:https?://|www\.|mailto:){_REST}|(?<![^\s(])[@#](?=[A-Za-z])[\w.]+")
_PATH = re.compile(rf"(?=[/?#]){_REST}")
_CLOSES = re.compile(r"[:.,]?(?:[*_\]」』\"”“»]|</)")
# An app's source chip: a site's name with the number of further sources, or a link in brackets.
_CHIP = re.compile(
    r"(?:\.[a-z.]{2,6})?(?:\+\d\d?(?=[^\W\d_]|[ .]*$)|(?: |(?: [A-Z]\w*){0,3} *\r?\n)\+\d\d? *\r?$)"
    r"|\]\[\d{1,3}\](?:, \[[^\[\]\n]{1,100}\]\[\d{1,3}\]){0,20}\)",
    re.MULTILINE,
)
_DENSE_STREET = re.compile(
    r"[东西南北中東]?(?:路(?![线線过過程])|街|大道|大街|胡同|通り|[一二三四五六七八九]丁目)"
)


class Context:
    def __init__(self, prose: Prose, names: Sequence[Candidate], question: str) -> None:
        self._prose, self._names = prose, names
        self._registered = {at for name in names for at in range(prose.opening(name), name.end)}
        self._common = prose.language.words.common | common_words("en")
        self._longer = LongerNames(prose, self._registered, self._common, question)

    def is_name(self, name: Candidate) -> bool | None:
        rules = (
            self._outside_links,
            self._outside_chips,
            self._outside_addresses,
            self._outside_dates,
            self._used_as_name,
        )
        verdicts = {rule(name) for rule in rules}
        verdicts.add(self._longer.is_whole(name, is_ordinary=self._is_ordinary(name)))
        return False if False in verdicts else None if None in verdicts else True

    def is_asked_about(self, name: Candidate) -> bool:
        """In a question, an unclear name counts, since people type names carelessly."""
        prose, verdict = self._prose, self.is_name(name)
        if verdict or not self._is_ordinary(name) or len(name.spelling.words) > 1:
            return verdict is not False
        if self._is_plain_word(name):
            return False
        if verdict is None:
            return True
        rules = self._outside_links, self._outside_addresses, self._outside_dates
        is_subject = prose.word(name.start - 1) in words("before_subjects")
        return (is_subject or self._is_careless) and all(rule(name) is not False for rule in rules)

    @cached_property
    def _is_careless(self) -> bool:
        """Small letters tell nothing in a question without capitals, or about another brand."""
        return self._has_no_capitals or not all(map(self._is_ordinary, self._names))

    def _is_plain_word(self, name: Candidate) -> bool:
        """As in `the best boots`, `three networks` and `Next year`."""
        prose, after = self._prose, self._prose.word(name.end)
        if prose.capitalized(name.start) and not prose.leads_line(name.start):
            return False
        before = prose.word(name.start - 1)
        is_led = before in words("determiners") or before in words("before_plain")
        is_led = is_led or bool(name.start and prose.marks.at("articles", name.start - 1))
        is_plural = prose.is_content(name.end) and after.endswith("s")
        return (
            (is_led and not name.spelling.has_article)
            or (is_plural and after not in words("about") and after not in words("doings"))
            or after in words("after_plain")
            or self._lacks_sign(name)
        )

    def _outside_chips(self, name: Candidate) -> bool:
        return not _CHIP.match(self._prose.source, self._prose.offsets_of(name)[1])

    def _outside_dates(self, name: Candidate) -> bool | None:
        """`Mon-Sun` names no newspaper, and `Sun: closed` may not."""
        prose = self._prose

        def is_dated(at: int) -> bool:
            return any(prose.marks.at(tag, at) for tag in ("days", "short_days", "months"))

        if name.end - prose.opening(name) > 1 or not is_dated(name.start):
            return True
        if any(is_dated(at) for at in (name.start - 2, name.end + 1) if 0 <= at < len(prose)):
            return False
        is_timed = any(is_digits(prose.word(at) or " ") for at in (name.end, name.end + 1))
        return None if name.spelling.has_article or is_timed else True

    def _lacks_sign(self, name: Candidate) -> bool:
        """Whether it is `Which` for the name `Which?`."""
        signs = name.spelling.signs & {"?", "!"} if len(name.spelling.words) == 1 else ()
        return bool(signs) and self._prose.word(name.end) not in signs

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
        while prose.word(before) in words("links") and name.start - before < REACH:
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
            is_title = prose.capitalized(before) and prose.capitalized(prose.opening(name) - 1)
            return not is_title or prose.leads_line(before) or None
        if self._lacks_sign(name):
            return False
        following = prose.word(name.end)
        if following in spelling.signs and prose.is_content(name.end + 1):
            return not prose.capitalized(name.end + 1) or None  # `Which? rates it`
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
        for at in range(name.start - 1, name.start - 1 - REACH, -1):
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
        ends = prose.word(name.end) in AFTER_LABEL and not prose.is_hyphen(name.end)
        is_item = prose.layout.sentence(start).listed or prose.word(name.end) != ":"
        return ends and is_item and prose.leads_line(start)
