"""A report's file carries a checksum of itself, so that any later edit shows."""

import re
from hashlib import sha256

_DIGITS = 12
_WORDS = "Checksum of this report: "
_LINE = re.compile(rf"\n(?:<!-- )?{_WORDS}([0-9a-f]{{{_DIGITS}}})(?: -->)?\n")
_PAGE_END = "</html>"


def with_checksum(report: str, form: str) -> str:
    """JSON has no place for one."""
    if form == "json":
        return report
    words = _WORDS + _checksum(report)
    line = f"\n{words}\n" if form == "text" else f"\n<!-- {words} -->\n"
    place = report.rindex(_PAGE_END) if form == "html" else len(report)
    return report[:place] + line + report[place:]


def is_edited(text: str) -> bool:
    """Whether it has a checksum that no longer holds."""
    text = _with_plain_line_ends(text)
    lines = list(_LINE.finditer(text))[-1:]
    return any(own[1] != _checksum(text[: own.start()] + text[own.end() :]) for own in lines)


def _checksum(text: str) -> str:
    return sha256(_with_plain_line_ends(text).encode()).hexdigest()[:_DIGITS]


def _with_plain_line_ends(text: str) -> str:
    """git changes line ends, and that is no edit."""
    return text.replace("\r\n", "\n")
