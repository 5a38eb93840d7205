"""What notes and reports call assistants and languages."""

from collections import Counter
from contextlib import suppress
from functools import cache

from babel import Locale, UnknownLocaleError

from answerprobe.questions.findings.model import StudyFindings


def assistant_names(findings: StudyFindings) -> dict[str, str]:
    """Name each assistant, adding as little as tells apart those with one name."""
    every = findings.assistants.values()
    names = Counter(each.name for each in every)
    searches = Counter((each.name, each.conditions.search) for each in every)
    labels = {}
    for each in every:
        search = "search on" if each.conditions.search else "search off"
        apart = search if searches[each.name, each.conditions.search] == 1 else each.id
        labels[each.id] = each.name if names[each.name] == 1 else f"{each.name} ({apart})"
    return labels


def language_name(tag: str) -> str:
    locale = locale_of(tag)
    name = locale and Locale("en").languages.get(locale.language)
    return f"{name} ({tag})" if name else tag


@cache
def locale_of(tag: str) -> Locale | None:
    for known in (tag, tag.split("-")[0]):
        with suppress(UnknownLocaleError, ValueError):
            return Locale.parse(known, sep="-")
    return None
