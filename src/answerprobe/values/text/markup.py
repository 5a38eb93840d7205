"""An answer without its markup, and the way back to the offsets of the original."""

import re
import unicodedata
from array import array
from collections.abc import Callable, Container, Sequence
from dataclasses import dataclass

from answerprobe.values.text import formulas

_INVISIBLE = re.compile(
    r"[\x00-\x08\x0e-\x1f\x7f\xad\u034f\u061c\u180e\u200b-\u200f\u202a-\u202e\u2060-\u206f"
    r"\ufe00-\ufe0f\ufeff\U000e0000-\U000e007f]+|\r(?=\n)"
)
_TARGET = r"\((?:[^()\s]|\([^()\s]{0,200}\)){0,2000}(?: \"[^\"\n]{0,200}\")?\)"
_LINK = rf"\[[^\[\]\n]{{0,300}}\]{_TARGET}"
_CITATIONS = (
    rf" ?\((?:{_LINK}[,; ]{{0,2}}){{1,20}}\)",  # ([site](url)), as search tools append it
    rf"\[\[?\^?\d{{1,3}}\]?\]{_TARGET}",  # [1](url)
    r"(?m:^\[\^?\d{1,3}\]:? +(?:[^\n]{0,200}?https?://)[^\n]*)",  # a line of a source list
    r"\[(?:\^|web:|cite: ?|citation: ?)?\d{1,3}(?:[,–-] ?\d{1,3}){0,20}\^?\]",  # [1], [^2], [1, 3]
    r"【\d[^【】\n]{0,80}】",
    r"\ue200[^\ue200\ue201]{0,200}\ue201",  # ChatGPT's markers from the private use area
    r":contentReference\[[^\[\]\n]{0,40}\](?:\{[^{}\n]{0,40}\})?|\[oaicite:\d{1,3}\]",
    r"\{render_?inline_?citation[^{}\n]{0,80}\}",
    r"<sup>[^<]{0,40}</sup>",
    r"(?<![m¹²³⁰-⁹])(?<!ft)[¹²³⁰⁴-⁹]+",  # a raised digit, unless it squares a unit
)
_CITATION = re.compile(r"(?= \(|[(\[{:【\ue200<¹²³⁰-⁹])(?:" + "|".join(_CITATIONS) + ")")
# Each citation and link holds one of these.
_SIGN_OF_CITATION = re.compile(r"[\[{【\ue200<¹²³⁰⁴-⁹]")
# ChatGPT wraps a name in a marker that its app shows as the name alone.
_ENTITY = re.compile(r'\ue200?entity\ue202?\["\w{1,40}", ?"([^"\n]{1,200})"[^\]\n]{0,300}\]\ue201?')
_BRACKETED_NUMBER = re.compile(r"\[(\d{1,3})\](?=\.?(?:\n|\Z))")
_LINK_TEXT = re.compile(rf"\[([^\[\]\n]{{0,300}})\]{_TARGET}")
_BULLET = re.compile(r"\*(?= )(?:(?<![^\n]\*)|(?<=[\n ] \*))")
# Each branch opens with a plain character, which lets the engine skip ahead quickly.
_EMPHASIS = re.compile(
    r"~~[^~\n]{1,200}~~"  # struck text is withdrawn with its marks
    r"|\*\**|``*|_(?<![^\W_]_)_*|_(?<!__)_*+(?![^\W_])"
    r"|</?(?:b|i|u|em|strong|mark)>|\\(?=[$*_.|#()-])"
)
_BREAK = re.compile(r"<br ?/?>|&nbsp;")
# A letter with its combining marks, or one character. Fractions stay, lest 1½ become 11/2.
_COMPOSED = re.compile(
    r"(?s:.)[\u0300-\u036f\u1160-\u11ff\u3099\u309a\uff9e\uff9f]{1,8}|[^\x00-\x7f¼-¾⅐-⅞]"
)
_PUNCTUATION = dict(zip("’‘ʼ´“”„«»‐‑‒−–〜\r\u2028\u2029", '\'\'\'\'"""""-----~\n\n\n', strict=True))
_PUNCTUATION |= {"٬": ",", "٫": ".", "،": ",", "؟": "?"}
_OTHER_DIGIT = re.compile(r"[^\D0-9]")
_LOOK_ALIKE = re.compile(f"[{''.join(_PUNCTUATION)}]")
# Copying a slice of this is much faster than counting anew for every answer.
_COUNTED = array("i", range(1 << 13))


@dataclass(frozen=True, slots=True)
class Plain:
    """Text as a reader sees it. Character `i` came from `starts[i]:ends[i]` of the original."""

    text: str
    starts: Sequence[int]
    ends: Sequence[int]

    def rewrite(self, pattern: re.Pattern[str], new: Callable[[re.Match[str]], str]) -> "Plain":
        """Replace each match. Its first group, or both sides of a new space, keep their offsets."""
        pieces: list[str] = []
        starts, ends = array("i"), array("i")

        def keep(first: int, last: int) -> None:
            pieces.append(self.text[first:last])
            starts.extend(self.starts[first:last])
            ends.extend(self.ends[first:last])

        done = 0
        for match in pattern.finditer(self.text):
            replacement = new(match)
            if replacement == match[0]:
                continue
            keep(done, match.start())
            if match.lastindex and replacement == match[1]:
                keep(*match.span(1))
            elif replacement.replace(" ", "", 1) == match[0]:
                cut = match.start() + replacement.index(" ")
                keep(match.start(), cut)
                pieces.append(" ")
                starts.append(self.ends[cut - 1])
                ends.append(self.ends[cut - 1])
                keep(cut, match.end())
            else:
                pieces.append(replacement)
                starts.extend([self.starts[match.start()]] * len(replacement))
                ends.extend([self.ends[match.end() - 1]] * len(replacement))
            done = match.end()
        if not done:
            return self
        keep(done, len(self.text))
        return Plain("".join(pieces), starts, ends)


def _unless_citation(match: re.Match[str], equals: Container[str]) -> str:
    """Nothing is cited for `The number is`, so the [38] after it is the number."""
    before = match.string[max(0, match.start() - 20) : match.start()].lower().split()
    answers = not before or before[-1] in equals or before[-1] == "="
    return match[1] if answers else match[0]


def strip_markup(text: str, equals: Container[str] = ()) -> Plain:
    """Drop invisible characters, citations, link targets and emphasis, and unify look-alikes.

    `equals` holds the language's words for `is`.
    """
    counted = _COUNTED if len(text) < len(_COUNTED) else array("i", range(len(text) + 1))
    plain = Plain(text, counted[: len(text)], counted[1 : len(text) + 1])
    plain = plain.rewrite(_INVISIBLE, lambda _: "")
    if "entity" in text:
        plain = plain.rewrite(_ENTITY, lambda match: match[1])
    for pattern, new in formulas.REWRITES if formulas.SIGN_OF_FORMULA.search(text) else ():
        plain = plain.rewrite(pattern, new)
    if "* " in plain.text:
        plain = plain.rewrite(_BULLET, lambda _: "-")
    plain = plain.rewrite(_EMPHASIS, lambda _: "")
    if _SIGN_OF_CITATION.search(plain.text):
        plain = plain.rewrite(_BRACKETED_NUMBER, lambda match: _unless_citation(match, equals))
        plain = plain.rewrite(_CITATION, lambda _: "")
        plain = plain.rewrite(_LINK_TEXT, lambda match: match[1])
    if "<br" in text or "&nbsp" in text:
        plain = plain.rewrite(_BREAK, lambda _: " ")
    unified = _LOOK_ALIKE.sub(lambda match: _PUNCTUATION[match[0]], plain.text)
    if not unified.isascii():
        unified = _OTHER_DIGIT.sub(lambda match: str(int(match[0])), unified)
    plain = Plain(unified, plain.starts, plain.ends)
    if unicodedata.is_normalized("NFKC", plain.text):
        return plain
    return plain.rewrite(_COMPOSED, lambda match: unicodedata.normalize("NFKC", match[0]))
