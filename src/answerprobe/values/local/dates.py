"""Dates as they are typed in one locale."""

import re

from answerprobe.values.kinds import date
from answerprobe.values.kinds.base import UnclearError, read_whole
from answerprobe.values.local.vocabulary import inflected, locale_of, names, vocabulary
from answerprobe.values.text.answer import Answer
from answerprobe.values.text.language import load_language, parse_tag
from answerprobe.values.text.tokens import is_digits, is_word, split

# The years that today's dates have in a calendar that is in everyday use beside the Gregorian one.
_OTHER_CALENDARS = {"th": range(2200, 2700), "fa": range(1250, 1500), "ne": range(2040, 2150)}
_ROMAN = ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x", "xi", "xii")
_HEBREW_IN = "\u05d1"  # It is joined to the month.
_POINTED = re.compile(r"(\d\d?)\.(\d\d?)\.(\d{4})")


def read_date(typed: str, tag: str) -> list[str]:
    language = load_language(tag)
    typed = re.sub(r"[T ]0?0:00(:00)?$", "", typed)
    if language.date_orders == ("mdy",) and _POINTED.fullmatch(typed):
        typed = typed.replace(".", "/")
    answer = Answer(typed, language)
    # Without a language file the answers' reader passes over words that it does not know.
    worded = not language.covered and any(map(is_word, answer.words))
    found = (() if worded else read_whole(answer, date.find)) or _by_names(answer, tag)
    if re.fullmatch(r"\d{4}", typed):
        found = (date.parse(typed),)
    found = tuple(one for one in found if one.year and not one.last_year)
    if any(one.year in _OTHER_CALENDARS.get(parse_tag(tag)[0], ()) for one in found):
        raise UnclearError(f"{typed!r} may be in the local calendar. Write the Gregorian year.")
    return [date.spell(one) for one in found]


def _by_names(answer: Answer, tag: str) -> tuple[date.Date, ...]:
    """Read a month's name with its numbers, among the words of the locale's date formats."""
    marks, locale = vocabulary(tag).scan(answer.words), locale_of(tag)
    formats = " ".join(one.pattern for one in locale.date_formats.values()) if locale else ""
    literals = {
        *split(re.sub("[A-Za-z]+", " ", formats)),
        *split(" ".join(formats.split("'")[1::2])),
    }
    months, numbers, at = [], [], 0
    while at < len(answer):
        word, end = answer.words[at], at + 1
        if mark := marks.at("months", at):
            months.append(mark.value)
            end = mark.end
        elif is_digits(word):
            numbers.append(word)
        elif word in literals or word in ",.-/'" or marks.at("year", at):
            pass
        elif (mark := marks.at("days", at)) and len(mark.value) == 1 and not (months or numbers):
            end = mark.end
        elif word in _ROMAN:
            months.append(_ROMAN.index(word) + 1)
        elif month := inflected(word.removeprefix(_HEBREW_IN), names(tag, "months")):
            months.append(month)
        else:
            return ()
        at = end
    if not months and not is_digits(answer.word(len(answer) - 1)):  # 11.11.1930 r.
        bare = re.sub(r"\D+$", "", answer.text)
        return read_whole(Answer(bare, answer.language), date.find)
    years, days = ([int(n) for n in numbers if len(n) in sizes] for sizes in ((4,), (1, 2)))
    if len(months) != 1 or len(years) != 1 or len(days) > 1 or len(numbers) > 1 + len(days):
        return ()
    found = date.Date(years[0], months[0], *days)
    return (found,) if date.exists(found) else ()
