"""Capitalized words beside a name that make no other name of it."""

from functools import cache

from answerprobe.values.entities.prose import REACH, Candidate, Prose
from answerprobe.values.entities.spellings import key_of, words

_ADJECTIVE = ("e", "en", "er", "es", "em")


def is_plain_after(prose: Prose, name: Candidate, *, is_ordinary: bool) -> bool:
    """As in `Vodafone UK`, `Why Vodafone Wins`, `Vodafones Netz` and `das Vodafone-Netz`."""
    at = name.end + (2 if prose.word(name.end) == "'" else prose.is_hyphen(name.end))
    if not prose.capitalized(at):
        return False
    word = key_of(prose.written[at])
    if is_ordinary:  # `Total Price` and `North Korea` are phrases
        return word in words("regions") and prose.written[at].isupper()
    if word in words("regions") or word in _countries(prose.language.code):
        return True
    if _is_plain(prose, word):
        return True
    is_genitive = key_of(prose.written[name.end - 1]) == f"{name.spelling.words[-1]}s"
    return is_genitive and bool(prose.setting("capital_nouns")) and not prose.marks.at("venues", at)


def is_plain_before(prose: Prose, name: Candidate) -> bool:
    """As in `Why Choose Vodafone` and `der Anbieter Vodafone`, but not `das Hotel Adler`."""
    at = prose.opening(name) - 1
    if not prose.capitalized(at):
        return False
    word = key_of(prose.written[at])
    if _is_plain(prose, word):
        return True
    if not prose.setting("capital_nouns") or prose.marks.at("venues", at):
        return False
    if word.endswith(_ADJECTIVE) and not word.endswith("ie"):
        return False  # `die Berliner Sparkasse`, but not `die Drogerie Müller`
    for before in range(at - 1, at - 1 - REACH, -1):
        if prose.word(before) in words("noun_starts"):
            return word not in words("name_starts") and not prose.opens(at)
        if prose.capitalized(before) or not prose.word(before).endswith(_ADJECTIVE):
            break
    return False


def _is_plain(prose: Prose, word: str) -> bool:
    if word in words("about"):
        return True
    # A short word may be a surname, as `Jung` is.
    endings = {word[-n:] for n in range(3 if len(word) > 6 else 4, 15)}
    return bool(prose.setting("capital_nouns") and endings & words("noun_endings"))


@cache
def _countries(language: str) -> frozenset[str]:
    from babel import Locale, localedata

    locales = (Locale(code) for code in ("en", language) if localedata.exists(code))
    return frozenset(key_of(name) for each in locales for name in each.territories.values())
