"""The names that countries, large cities and languages have in other languages, from Babel."""

from functools import cache, lru_cache

from answerprobe.values.text.tokens import split

USUAL_LANGUAGE = "en"
"""Facts are mostly written in English, whatever the language of the questions."""


@lru_cache(maxsize=1 << 12)
def local_names(value: str, code: str) -> tuple[str, ...]:
    """Return what a language calls the place or language that `value` names in English."""
    if code == USUAL_LANGUAGE:
        return ()
    key = _keys().get(tuple(split(value)))
    name = _names(code).get(key) if key else None
    return (name,) if name and name != value else ()


def is_country(name: str, code: str) -> bool:
    return any(key.isupper() and local == name for key, local in _names(code).items())


@cache
def _keys() -> dict[tuple[str, ...], str]:
    zones = {key: key.rpartition("/")[2].replace("_", " ") for key in _names("ja") if "/" in key}
    return {tuple(split(name)): key for key, name in (zones | _names(USUAL_LANGUAGE)).items()}


@cache
def _names(code: str) -> dict[str, str]:
    from babel import Locale, UnknownLocaleError

    try:
        locale = Locale.parse(code)
    except (UnknownLocaleError, ValueError):
        return {}
    cities = {zone: names["city"] for zone, names in locale.time_zones.items() if "city" in names}
    return {**locale.languages, **cities, **locale.territories}
