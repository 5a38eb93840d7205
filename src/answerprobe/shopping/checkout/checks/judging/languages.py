"""Notice text in a language that the checks cannot read, whatever a page declares."""

import re
from collections.abc import Iterable
from functools import cache

from answerprobe.values.text.detection import guess_language
from answerprobe.values.text.language import common_words
from answerprobe.values.text.language_files import covered_codes

LANGUAGES = ("en", "de")
_SENTENCE = re.compile(r"[^.!?。]+[.!?。]?")
_WORD = re.compile(r"[^\W\d_]{2,}")
_OTHER_SCRIPT = re.compile(r"(?![\x00-\u036f\u1e00-\u2bff])[^\W\d_]")
_ACCENT = re.compile(r"(?![äöüß])[à-öø-ɏ\u1e00-\u1eff]")
_AGENT = re.compile(
    r"agent|\b(?:agen(?:ci|\b)|ass?[iy]stent|assistan|(?:ia|ai|llm|chatgpt|bot|robot)s?\b)"
)
# Fewer make a name, as in a menu of languages. Bytes give a dense script its due weight.
_FEWEST_BYTES, _FEWEST_WORDS = 21, 3
_LABEL_WORDS, _LONG_SENTENCE = 4, 8
_WORDS_PER_COMMON_WORD = 6


def has_other_language(blocks: Iterable[str]) -> bool:
    sentences = (each.strip() for block in blocks for each in _SENTENCE.findall(block))
    return any(map(_is_other, sentences))


def _is_other(written: str) -> bool:
    sentence = written.lower()
    if len("".join(_OTHER_SCRIPT.findall(sentence)).encode()) >= _FEWEST_BYTES:
        return True
    words, (own, foreign) = _WORD.findall(sentence), _common_words()
    is_own = _WORDS_PER_COMMON_WORD * sum(word in own for word in words) >= len(words)
    if is_own or len(words) < _FEWEST_WORDS:
        return False
    # langdetect takes many a short English label for another language, so it only confirms a sign.
    common, is_whole = len(foreign.intersection(words)), sentence.endswith((".", "!"))
    is_title = all(word.istitle() or word == "AI" for word in _WORD.findall(written))
    is_prose = not is_title and (is_whole or ":" in sentence or len(words) > _FEWEST_WORDS)
    signs = (
        common >= 2 and len(words) > _LABEL_WORDS,
        is_whole and (common or _ACCENT.search(sentence) or len(words) >= _LONG_SENTENCE),
        is_prose and _AGENT.search(sentence),
    )
    return any(signs) and guess_language(sentence) not in LANGUAGES


@cache
def _common_words() -> tuple[set[str], set[str]]:
    """Return those of the known languages alone, and those of the others alone."""
    own = {word for code in LANGUAGES for word in common_words(code)}
    others = {word for code in {*covered_codes()} - {*LANGUAGES} for word in common_words(code)}
    return own - others, others - own - {"ai"}
