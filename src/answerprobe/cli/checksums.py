"""A report's file carries a checksum of itself, so that any later edit shows."""

import re
from hashlib import sha256

_DIGITS = 12
_LINE = "\nChecksum of this report: {}\n"
_COMMENT = "<!-- checksum {} -->\n"
_PAGE_END = "</html>"
_BLANKS = str.maketrans("01", " \t")
_ANY = rf"[0-9a-f]{{{_DIGITS}}}"
_CHECKSUMS = {
    "text": re.compile(_LINE.format(_ANY) + r"\Z"),
    "html": re.compile(_COMMENT.format(_ANY) + rf"(?={_PAGE_END}\s*\Z)"),
    "json": re.compile(rf"(?<=\n)[ \t]{{{4 * _DIGITS}}}\n\Z"),
}
_LAST_SIGNS = 100


def with_checksum(report: str, form: str) -> str:
    digits = sha256(_with_plain_line_ends(report).encode()).hexdigest()[:_DIGITS]
    if form == "json":  # it has no comments, and a further key would change the findings
        return report + f"{int(digits, 16):0{4 * _DIGITS}b}\n".translate(_BLANKS)
    if form == "html":
        page, end, rest = report.rpartition(_PAGE_END)
        return page + _COMMENT.format(digits) + end + rest
    return report + _LINE.format(digits)


def has_true_checksum(text: str) -> bool:
    text = _with_plain_line_ends(text)
    for form, pattern in _CHECKSUMS.items():
        if found := pattern.search(text, max(0, len(text) - _LAST_SIGNS)):
            return with_checksum(text[: found.start()] + text[found.end() :], form) == text
    return False


def _with_plain_line_ends(text: str) -> str:
    """git changes line ends, and that is no edit."""
    return text.replace("\r\n", "\n")
