"""Noticing an answer in another language than the question's."""

import re
from collections import Counter
from functools import cache
from itertools import chain
from typing import Any, NamedTuple

from answerprobe.values.text.language import common_words
from answerprobe.values.text.language_files import covered_codes
from answerprobe.values.text.passage import Passage
from answerprobe.values.text.tokens import DENSE_SIGN

_SAMPLE = 400
_SCRIPTS = {"ko": re.compile("[\uac00-\ud7af]"), "ja": re.compile("[\u3041-\u30fa]")}
_HAN = re.compile("[\u3400-\u9fff]")
# Below this many letters langdetect is often wrong, and sure of itself.
_FEWEST_LETTERS = 20
_FEWEST_UNAIDED = 60
_CLEAR_LEAD = 2


class Detection(NamedTuple):
    read_as: str | None = None
    """The language whose rules fit the answer better than the question's."""
    flag: str | None = None
    """The language that langdetect names, if the answer is long enough to trust it."""


def detect(answer: Passage) -> Detection:
    """Count each language's common words, and ask langdetect if the question's do not lead."""
    expected = answer.language.code
    words = answer.words[:_SAMPLE]
    votes = _votes(words)
    if own := answer.language.words.own_common:
        votes[expected] += sum(len(word) > 1 and word in own for word in words)
    leader = max(votes, key=votes.__getitem__, default=expected)
    most = votes[leader]
    if votes[expected] >= max(most, _CLEAR_LEAD) and votes[expected] * 8 >= len(words) ** 0.9:
        return Detection()
    # Names and addresses keep their own language, so they are left out.
    prose = [
        ("" if answer.joined(at) else " ") + written
        for at, written in enumerate(answer.written[:_SAMPLE])
        if written[0].isalpha() and (at == 0 or not written[0].isupper())
    ]
    sample = "".join(prose)
    letters = len(sample.encode()) - sample.count(" ")
    leads = leader != expected and most >= votes[expected] * 2 + _CLEAR_LEAD
    unlike_expected = letters >= _FEWEST_UNAIDED and votes[expected] * 12 < len(prose)
    if not (leads or unlike_expected):
        return Detection()  # whatever langdetect says, which takes longer than all the rules
    guess = guess_language(sample) if letters >= _FEWEST_LETTERS and _is_known(expected) else None
    if guess == expected:
        return Detection()
    if leads and (guess == leader or guess is None or leader in ("ja", "ko", "zh")):
        return Detection(leader if answer.language.covered or guess else None, guess and leader)
    if guess and unlike_expected:
        return Detection(guess, guess)
    if leads and answer.language.covered:
        return Detection(leader)
    return Detection()


def _votes(words: list[str]) -> Counter[str]:
    votes = Counter(chain.from_iterable(filter(None, map(_languages_by_word().get, words))))
    text = "".join(words)
    if DENSE_SIGN.search(text):
        sizes = {code: len(script.findall(text)) for code, script in _SCRIPTS.items()}
        han = len(_HAN.findall(text))
        # Japanese may do without kana in a list, so Chinese characters count for it too.
        sizes |= {"zh": han * (sizes["ja"] * 5 < han), "ja": sizes["ja"] + han}
        votes.update({code: size // 3 for code, size in sorted(sizes.items(), reverse=True)})
    return votes


@cache
def _languages_by_word() -> dict[str, list[str]]:
    languages: dict[str, list[str]] = {}
    for code in covered_codes():
        for word in common_words(code):
            if word.isascii() and len(word) > 1:
                languages.setdefault(word, []).append(code)
    return languages


@cache
def _factory() -> Any:
    """Return a seeded detector factory of our own, which other users of langdetect cannot alter."""
    from importlib.resources import files

    from langdetect.detector_factory import DetectorFactory

    factory = DetectorFactory()
    factory.set_seed(0)
    # The order of the profiles decides ties, and a folder's order differs between machines.
    profiles = sorted((files("langdetect") / "profiles").iterdir(), key=lambda file: file.name)
    factory.load_json_profile([file.read_text(encoding="utf-8") for file in profiles])
    return factory


def _is_known(code: str) -> bool:
    """langdetect names a wrong language, with confidence, for one that it has no profile of."""
    return code in {name.partition("-")[0] for name in _factory().get_lang_list()}


def guess_language(sample: str) -> str | None:
    from langdetect.lang_detect_exception import LangDetectException

    detector = _factory().create()
    detector.append(sample)
    try:
        name = str(detector.detect())
    except LangDetectException:
        return None
    return None if name == "unknown" else name.partition("-")[0]
