"""Whether the code page that was guessed for a file can be trusted in a study's languages.

The guess itself takes no hint, since a registered study must read the same for ever.
"""

import re
from collections.abc import Iterable

from answerprobe.inputs.text import foreign_words, guess_encoding

_WESTERN = "cp1252"
_LANGUAGES = {
    "cp1250": "bs cs hr hu pl ro sk sl sq sr",
    "cp1251": "be bg kk ky mk mn ru sr uk",
    "cp1253": "el",
    "cp1254": "az tr",
    "cp1255": "he",
    "cp1256": "ar fa ur",
    "cp1257": "et lt lv",
    "cp874": "th",
    "cp932": "ja",
    "cp949": "ko",
    "cp950": "zh",
    "gb18030": "zh",
}
"""The code pages in which Windows saves each language. For any other, it is the western one."""
_COMMON_LETTERS = "àáâäåçéëíîóôöúüßšžµ²"
"""Read as western, the Central European and Turkish code pages seldom give these by mistake."""
_OWN_LETTERS = {
    "af": "èêïû",
    "ca": "èïò",
    "da nb nn no": "æø",
    "es eu gl": "ñ¿ºª",
    "fo is": "æðøýþ",
    "fr": "æèêïœùûÿ",
    "it": "èìòùºª",
    "nl": "èêï",
    "pt": "ãêõºª",
}
_LETTER = re.compile(r"[^\W\x00-\x7f]|[£¥¯¿](?=[a-z])")
"""Those signs are what becomes of Ł, Ą, Ż and ż."""


def code_page_doubt(content: bytes, languages: Iterable[str]) -> str | None:
    """Say why a file's letters may have been misread. The message leaves out its name."""
    if content.isascii() or content.startswith(b"PK\x03\x04"):
        return None
    if (encoding := guess_encoding(content)).lower().startswith("utf"):
        return None
    text = content.decode(encoding, "replace")
    if any(_fits(content, text, tag.partition("-")[0].lower()) for tag in languages):
        return None
    return (
        f"is not Unicode, and the guess {encoding} may garble its letters: {foreign_words(text)}. "
        'Save it as UTF-8 (in Excel, "CSV UTF-8"), or a table as XLSX'
    )


def _fits(content: bytes, text: str, code: str) -> bool:
    if pages := [page for page, codes in _LANGUAGES.items() if code in codes.split()]:
        return any(content.decode(page, "replace") == text for page in pages)
    own = "".join(letters for codes, letters in _OWN_LETTERS.items() if code in codes.split())
    letters = {each.lower() for each in _LETTER.findall(text)}
    return content.decode(_WESTERN, "replace") == text and letters <= {*_COMMON_LETTERS, *own}
