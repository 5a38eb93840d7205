"""Find words in a page's text: a quote, or the parts of a long page that bear on a statement."""

import math
import re
import textwrap
from collections import Counter

LONGEST_PAGE = 30_000
"""In characters. Of a longer page, the rules and the judge see a selection of this length."""
LONGEST_PASSAGE = 500
GAP = "[...]"
BREAK = "---"
"""The line that sets a menu, a sidebar or a footer apart in a page's text."""

_PART = 1000
DENSE = r"\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff"
"""Scripts without spaces, where two characters stand in for a word."""
_TERM = re.compile(rf"(?=([{DENSE}]{{2}}))|([^\W{DENSE}]+)")
_STEM = 6
_LEAST_QUOTED = 3


def terms(text: str) -> set[str]:
    """Return the words of a text, cut so that most inflections are one."""
    return {(pair or word)[:_STEM] for pair, word in _TERM.findall(text.casefold())}


def selection(text: str, statement: str, question: str) -> str:
    """Return the text, or its start and the parts that share most rare words with a statement."""
    if len(text) <= LONGEST_PAGE:
        return text
    parts = [""]
    for line in text.split("\n"):
        for piece in textwrap.wrap(line, _PART) if len(line) > _PART else [line]:
            if parts[-1] and len(parts[-1]) + len(piece) > _PART:
                parts.append("")
            parts[-1] += piece + "\n"
    weights = dict.fromkeys(terms(question), 0.5) | dict.fromkeys(terms(statement), 1.0)
    shared = [terms(part) & weights.keys() for part in parts]
    counts = Counter(term for each in shared for term in each)
    scores = [
        math.fsum(weights[term] * math.log(1 + len(parts) / counts[term]) for term in each)
        for each in shared
    ]
    ranked = sorted(range(1, len(parts)), key=lambda number: -round(scores[number], 6))
    kept = {0, *ranked[: LONGEST_PAGE // (_PART + len(GAP) + 2) - 1]}
    return "".join(
        part if number in kept else f"{GAP}\n"
        for number, part in enumerate(parts)
        if number in kept or number - 1 in kept
    )


def quoted(quote: str, text: str) -> str | None:
    """Return the page's own words for a quote. Case, spaces and punctuation may differ."""
    words = re.findall(r"\w+", quote[:LONGEST_PASSAGE])
    if sum(map(len, words)) < _LEAST_QUOTED:
        return None
    # Whole numbers only, or "9" would be found in "19".
    pattern = r"(?<!\d)" + r"\W{0,20}".join(map(re.escape, words))
    pattern += r"(?!\d)" if len(quote) <= LONGEST_PASSAGE else ""
    found = re.search(rf"[^\w\s]{{0,3}}{pattern}[^\w\s]{{0,3}}", text, re.IGNORECASE)
    return found[0] if found else None


def around(text: str, start: int, end: int) -> str:
    """Return the line around a value. A short one comes with the line above, often its label."""
    first = text.rfind("\n", 0, start) + 1
    last = text.find("\n", end) % (len(text) + 1)
    if first and last - first < 40:
        first = text.rfind("\n", 0, first - 1) + 1
    reach = max(0, LONGEST_PASSAGE - (end - start)) // 3
    if start - first > reach:
        first = text.find(" ", start - reach, start) + 1 or start - reach
    if last - end > reach:
        last = max(text.rfind(" ", end, end + reach), end)
    return re.sub(rf"^({BREAK}\n)?(#+ )?", "", text[first:last])[:LONGEST_PASSAGE]
