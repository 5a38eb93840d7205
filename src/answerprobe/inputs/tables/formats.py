"""Number and date cells, read with their format: it holds part of what was typed."""

import re
from datetime import date
from decimal import Decimal

from answerprobe.inputs.tables.cells import Cell

# Quoted words, a currency, a colour or condition, an escaped sign, padding, and anything else.
_PARTS = re.compile(
    r'"([^"]*)"|\[\$([^\]-]*)[^\]]*\]|\[[^\]]*\]|\\(.)|[_*].|(General|E[+-]|.)', re.I
)
_DIGITS = "0#?"


def number_cell(value: float, code: str) -> Cell:
    """Typing `14,50 €` or `2%` stores a bare number, and leaves the unit to the format."""
    # Spreadsheets keep 15 digits, which hides the noise of binary fractions.
    number = Decimal(f"{value:.15g}")
    before, pattern, after = "", "", ""
    for *literals, sign in _PARTS.findall(code):
        if sign == ";":
            break
        if sign.lower() in ("general", "@", "e+", "e-") or (sign and sign in _DIGITS + ".,"):
            if after.strip() and sign in _DIGITS:  # as in 000-0000, or a fraction
                return Cell("a number that its format shows in several parts", "error")
            pattern += sign
        elif pattern:
            after += "".join(literals) + sign
        else:
            before += "".join(literals) + sign
        number = (number * 100).normalize() if sign == "%" else number
    if pattern.endswith(","):  # shown in thousands or millions, which is what the words say
        before = after = ""
    text = format(number, "f")
    if re.fullmatch("0+", pattern):
        text = text.zfill(len(pattern))  # a postcode's leading zero
    return Cell(f"{before}{text}{after}".strip(), "number")


def date_cell(value: date, code: str) -> Cell:
    """Typing `1989-11` or `9 Nov` stores a whole date, and the format hides what was made up."""
    shown = "".join(sign for *_, sign in _PARTS.findall(code)).lower()
    text = value.isoformat().removesuffix("T00:00:00")
    if "y" not in shown and "e" not in shown:
        return Cell(f"the date {text}, whose year is hidden and may be made up", "error")
    return Cell(text if "d" in shown else text[: 7 if "m" in shown else 4], "date")
