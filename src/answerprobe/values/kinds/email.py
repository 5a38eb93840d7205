"""Email addresses."""

import re
from collections.abc import Iterator, Sequence

from answerprobe.values.kinds.base import DIFFERENT, SAME, Judgment, Kind, Mention, MisfitError
from answerprobe.values.text.answer import Answer
from answerprobe.values.text.tokens import LATIN_OR_DIGIT as _LETTER

_AT = r"@| ?[\[(]at[\])] ?"
_EMAIL = re.compile(
    rf"(?<![{_LETTER}._%+-])([{_LETTER}][{_LETTER}._%+-]{{0,63}}+)(?:{_AT})"
    rf"((?:[{_LETTER}-]{{1,63}}+\.){{1,8}}[A-Za-z]{{2,24}})"
)


def find(answer: Answer, _: Sequence[str]) -> Iterator[Mention[str]]:
    if "@" in answer.positions or "at]" in answer.text or "at)" in answer.text:
        for match in _EMAIL.finditer(answer.text):
            yield Mention(*answer.tokens_at(*match.span()), (_address(match),))


def _address(match: re.Match[str]) -> str:
    return f"{match[1]}@{match[2]}".lower()


def parse(typed: str) -> str:
    match = _EMAIL.fullmatch(typed.removeprefix("mailto:"))
    if match is None:
        raise MisfitError(f"{typed!r} is no email address. Write one such as info@harbour.example.")
    return _address(match)


def compare(stated: str, registered: str, _: None) -> Judgment:
    return SAME if stated == registered else DIFFERENT


KIND = Kind(
    parse=parse,
    spell=str,
    find=find,
    compare=compare,
    changes=True,
    self_evident=True,
    several=True,
    needs_words=False,
)
