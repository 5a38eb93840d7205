"""Whether a value on a page is plainly the subject's, and plainly that of the fact.

A page was not asked the question. Its price may be a neighbour's or the car park's, and its phone
number the publisher's. So a word that is not known to be harmless is a reason for doubt.
"""

import re
import tomllib
from collections.abc import Iterable, Sequence
from functools import cache
from importlib.resources import files
from itertools import takewhile
from typing import Any

from answerprobe.questions.sources.passages import BREAK, DENSE, GAP
from answerprobe.values.facts import Fact
from answerprobe.values.text.language import parse_tag

VALUE = "\ufffc"
"""Stands for each character of a value that was read."""
SELF_EVIDENT = ("phone", "email", "address", "status")
"""A subject has one of these, so a value needs no label."""

_WORD = re.compile(rf"[{DENSE}\uac00-\ud7af]|[^\W_{DENSE}\uac00-\ud7af]+")
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+(?=[^\W\da-z])|(?<=[。！？])")
_HEADING = re.compile(r"#{1,6}(?= )")
_FIGURE = re.compile(rf"{VALUE}|[$£¥€]\s?\d|\d\s?€|\d[:.]\d\d")
_SHORT = 80
_IN_SECTION = 7
"""Below the lowest level of heading. The title has level 0."""
_ENDINGS = ("s", "es", "e", "en", "n")


def words_of(*texts: str) -> set[str]:
    """In a script without spaces, each character counts as a word."""
    return {word for text in texts for word in _WORD.findall(text.casefold())}


def plain_words(facts: Iterable[Fact], language: str) -> set[str]:
    """Return the words that only say which facts are meant."""
    listed = _listed()
    found = words_of(listed["languages"].get(parse_tag(language)[0], ""))
    for fact in facts:
        found |= words_of(fact.subject, fact.label, *fact.cues, listed["kinds"].get(fact.kind, ""))
    return _inflected(found)


class Belonging:
    def __init__(self, fact: Fact, facts: Sequence[Fact], language: str, *, strict: bool) -> None:
        """With `strict`, any other words between the subject's name and a value are a doubt."""
        self._fact, self._strict = fact, strict
        self._name = words_of(fact.subject)
        self._plain = plain_words([fact], language)
        sections = words_of(_listed()["headings"], *_listed()["kinds"].values())
        self._neutral = self._plain | _inflected(sections - words_of(_listed()["kinds"]["yesno"]))
        own = [each for each in facts if each.cluster == fact.cluster]
        self._known = self._neutral | words_of(*(f"{e.label} {e.value or ''}" for e in own))
        self._passing = _inflected(words_of(_listed()["passing"]))

    def holds(self, text: str, start: int) -> bool:
        """Judge the value at `start`. In `text`, the fact's values are written as VALUE."""
        *above, before = text[:start].split("\n")
        after, *below = text[start:].split("\n")
        *earlier, head = _SENTENCE_END.split(before)
        tail, *later = _SENTENCE_END.split(after)
        sentence = head + tail
        if words_of(sentence, *(later if self._strict else ())) - self._plain:
            return False
        if self._name <= words_of(sentence) and not self._strict:
            return self._is_labelled([sentence])
        # The owner's name may also follow, as on a card or in a footer.
        near = takewhile(lambda line: line != BREAK and not _HEADING.match(line), below[:3])
        if any(map(self._has_other_name, [*later, *(e for e in near if len(e) <= _SHORT)])):
            return False
        path = self._path_to_name([*above, *earlier], above[0] if above else "")
        return path is not None and self._is_labelled([sentence, *path])

    def _path_to_name(self, lines: list[str], title: str) -> list[str] | None:
        """Return the labels and headings above a value, if they lead to the subject's name."""
        is_own_page = not words_of(title) - self._neutral
        # A publisher's own address or founding year may follow an article with no mark between.
        may_skip = not self._strict and (is_own_page or self._fact.kind in ("money", "hours"))
        path, level, is_apart = [], _IN_SECTION, False
        for number, line in reversed(list(enumerate(lines))):
            marks = _HEADING.match(line)
            depth = 0 if title and not number else len(marks[0]) if marks else None
            if line == GAP:
                return None
            if line == BREAK:
                is_apart = True
            elif (level == _IN_SECTION) if depth is None else depth < level:
                words = words_of(line)
                if words - self._neutral:
                    if depth is not None or not (may_skip and self._is_harmless(line)):
                        return None
                    continue
                path.append(line)
                # A footer or a sidebar is the site's, which only the title names.
                if self._name <= words and not is_apart:
                    return path
                level = level if depth is None else depth
        # Nobody else is named above, so a number in the name may be left out.
        lettered = {word for word in self._name if not word.isdigit()} or self._name
        named = words_of(title) if is_apart else words_of(*path)
        return path if lettered <= named else None

    def _is_harmless(self, line: str) -> bool:
        """Whether a line is a greeting or another row of a list. Prose may turn to anything."""
        others = {word for word in words_of(line) - self._known if not word.isdigit()}
        is_heading = not (_FIGURE.search(line) or line.endswith((".", "!", "。")))
        return not is_heading and others <= self._passing

    def _has_other_name(self, line: str) -> bool:
        for sentence in _SENTENCE_END.split(line):
            words = _WORD.findall(sentence)
            # The first word has its capital anyway, unless a name goes on after it.
            first = 0 if words[1:] and words[1][0].isupper() else 1
            if any(e[0].isupper() and e.casefold() not in self._known for e in words[first:]):
                return True
        return False

    def _is_labelled(self, lines: list[str]) -> bool:
        fact, found = self._fact, _inflected(words_of(*lines))
        if fact.kind in (*SELF_EVIDENT, "hours"):
            return True
        general = words_of(_listed()["kinds"].get(fact.kind, ""), *_listed()["languages"].values())
        for label in map(words_of, (fact.label, *fact.cues)):
            # Of "adult ticket" it takes "adult", and of "ticket price" either word.
            telling = label - general - self._name
            if telling <= found if telling else label & found:
                return True
        return False


def _inflected(words: set[str]) -> set[str]:
    long = [word for word in words if len(word) > 2 and not word.isdigit()]
    longer = {word + end for word in long for end in (_ENDINGS if len(word) > 3 else "s")}
    shorter = {word.removesuffix(end) for word in long if len(word) > 4 for end in _ENDINGS}
    return words | longer | shorter


@cache
def _listed() -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath("plain_words.toml").read_text("utf-8"))
