"""LaTeX and other ways to write a calculation, as patterns and what each is rewritten to."""

import re
from collections.abc import Callable

_SIGNS = {
    "times": "×", "cdot": "×", "div": "÷", "approx": "≈", "sim": "~", "pm": "±", "circ": "°",
    "le": "≤", "leq": "≤", "ge": "≥", "geq": "≥", "quad": " ", "left": "", "right": "",
    "euro": "€", "pounds": "£", "displaystyle": "",
}  # fmt: skip
_RAISED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "0123456789-")
_GROUP = r"\{([^{}]{0,400})\}"
_WORD = re.compile(r"[^\W\d]{2}")
SIGN_OF_FORMULA = re.compile(r"[\\×]|\*(?<=[\d ]\*)(?: [\d($]|(?<=\d\*)\d)|\$(?<=[^\s(]\$)|[$€£]\(")


def _inline(match: re.Match[str]) -> str:
    """`$7400$` is mathematics, but the signs of `$5 (in US$)` are a price's."""
    return match[1] if "\\" in match[1] or not _WORD.search(match[1]) else match[0]


def _fraction(match: re.Match[str]) -> str:
    simple = all(part.isdigit() for part in match.groups())
    return f"{match[1]}/{match[2]}" if simple else f"({match[1]}) ÷ ({match[2]})"


_Rewrite = tuple[str, Callable[[re.Match[str]], str]]
_GROUPS: tuple[_Rewrite, ...] = (
    (r"\\(?:text[a-z]{0,2}|math[a-z]{2}|operatorname)" + _GROUP, lambda match: match[1]),
    (r"\\[dt]?frac" + _GROUP * 2, _fraction),
)
_REWRITES: tuple[_Rewrite, ...] = (
    (r"\$\$((?:\\\$|[^$]){1,1000}+)\$\$", _inline),
    (r"(?<![\w\\$])\$(?=\S)((?:\\\$|[^$\n]){1,300}+)(?<=\S)\$(?!\d)", _inline),
    (r"\\\[(\d\d?)\\\]", lambda match: f"[{match[1]}]"),
    (r"\\[\[\]()!]|\\(?=%)|\\(?:begin|end)\{[a-z*]{1,12}\}|&(?==)", lambda _: ""),
    (r"\\[,; ]|\\\\", lambda _: " "),
    (r"\{([,.])\}|(?<=\^)\{(-?\d{1,3})\}", lambda match: match[1] or match[2]),
    (rf"\\({'|'.join(_SIGNS)})(?![a-z])", lambda match: _SIGNS[match[1]]),
    *_GROUPS * 2,  # a group may hold another
    (r"\\boxed\{(?=[^{}]{0,400}\})", lambda _: "= {"),
    (r"(?<== )" + _GROUP, lambda match: match[1]),
    (r"(?<=[$€£])\((\d[\d,.]{0,20})\)", lambda match: match[1]),  # an outflow, in accounts
    (r"(?<=[\w)%]) \* (?=[\d($])|(?<=\d)\*(?=\d)", lambda _: " × "),
    (r"(?:(?<=×10)|(?<=× 10))[⁻⁰¹²³⁴-⁹]{1,3}", lambda match: "^" + match[0].translate(_RAISED)),
)
REWRITES = [(re.compile(pattern), new) for pattern, new in _REWRITES]
