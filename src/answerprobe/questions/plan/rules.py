"""Rules that tie the fields of a set or a fact together. Each yields (field, message) pairs."""

from collections.abc import Iterator

from answerprobe.values.facts import Fact
from answerprobe.values.missing import is_missing
from answerprobe.values.references import fact_problems


def language_mistakes(tag: str) -> Iterator[tuple[str, str]]:
    """Catch tags that are well formed and name nothing, such as `jp` and `en-UK`."""
    from babel.core import Locale, get_global

    english, (code, *rest) = Locale("en"), tag.split("-")
    if code not in english.languages:
        # A country's code is the usual slip. Unicode does not list every code of three letters.
        of_country = get_global("likely_subtags").get(f"und_{code.upper()}", "")
        meant = get_global("language_aliases").get(code, of_country).partition("_")[0]
        if len(code) == 2 or len(meant) == 2:
            hint = f'; did you mean "{meant}"?' if meant else ""
            yield "language", f'"{code}" is not the tag of a language{hint}'
    for region in rest:
        if len(region) == 2 and region not in english.territories:
            now = get_global("territory_aliases").get(region)
            hint = f'; did you mean "{code}-{now[0]}"?' if now else ""
            yield "language", f'"{region}" is not the code of a country{hint}'


def fact_mistakes(
    fact: Fact, language: str | None = None, *, registered: bool = False
) -> Iterator[tuple[str, str]]:
    if fact.source is None or (is_missing(fact.source) and not registered):
        yield "source", "is missing; give the URL or citation that the fact comes from"
    if fact.valid_from and fact.valid_until and fact.valid_from > fact.valid_until:
        yield "valid_until", "is before valid_from"
    if not fact.published:
        for field in ("value", "accept", "tolerance"):
            if getattr(fact, field):
                yield field, "must be left out when published = false"
    elif fact.value is None:
        yield "value", "is missing; give it, or write published = false"
    else:
        yield from fact_problems(fact, language, registered=registered)
