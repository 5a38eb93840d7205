"""Keep keys out of everything that is stored."""

import html
import json
import os
import re
from collections.abc import Iterable
from pathlib import Path

from answerprobe.calling.addresses import is_wordy, possible_keys, public_address, variables_in
from answerprobe.calling.credentials import AWS_VARIABLES, credentials_for
from answerprobe.calling.settings import Connection
from answerprobe.inputs.text import decode
from answerprobe.providers import ROUTES, Route
from answerprobe.providers.makers import maker_of

_MARK = b"[scrubbed]"
_SECRET_LENGTH = 12
"""A shorter key may be a stand-in such as "ollama", which an answer may use as a word."""
_ORDINARY = re.compile(
    r"(?:[A-Z]?[a-z]+|[A-Z]+)(?:[-_. /](?:[A-Z]?[a-z]+|[A-Z]+))*|[A-Za-z]{1,7}|\d{1,7}|.{1,5}"
)
"""What an answer may hold by chance: words, a name such as "OpenAI", a number, a few signs."""
_BEARER = rb"(?:(?<=[Bb]earer )|(?<=[Bb]earer%20))"
_NAME_LENGTH = 8
"""A shorter part of an address may be one of an error's own words, so it goes only from a path."""
_AFTER_SLASH = rb"(?:(?<=/)|(?<=%2[fF])|(?<=%252[fF])|(?<=\\u002[fF])|(?<=&#x2[fF];)|(?<=&#47;))"
_AFTER_ESCAPE = rb"(?<=%\w\w)|(?<=%25\w\w)|(?<=\\u\w{4})|(?<=\\[nrt])"
_WORD = re.compile(rb"[\w*.-]{8,}")
_MASK = re.compile(rb"\*{2,}|\.{3,}")
_SIGNATURE = re.compile(rb"(?<=Signature=)[0-9a-f]{64}")
_ADDRESS = re.compile(rb"""(api_base["']?\s*=\s*["']+\s*)([^\s"']+)""")


def key_problem(route: Route, connection: Connection) -> str | None:
    """Say what keeps an assistant from being asked for want of a key, if anything does."""
    return credentials_for(route, connection).problem()


class Scrubber:
    """Knows the keys of a study's connections, and every provider's usual one."""

    def __init__(self, connections: Iterable[Connection]) -> None:
        self._keys: set[bytes] = set()
        self._everywhere: list[re.Pattern[bytes]] = []
        self._in_errors: list[re.Pattern[bytes]] = []
        """Keys that are short or read like names, which an answer may hold by chance."""
        variables = {name for route in ROUTES.values() for name in route.key_variables}
        for each in connections:
            variables |= {each.api_key_env or "", *variables_in(each.api_base or "")}
            for part in possible_keys(each.api_base or ""):
                start = _AFTER_SLASH if len(part) < _NAME_LENGTH else _word_start(rb"\w")
                _insert(self._in_errors, start + _spellings(part) + rb"(?!\w)")
                if not is_wordy(part):
                    self.add(part)
        for name in (*variables, *AWS_VARIABLES):
            self.add(os.environ.get(name, "").strip())

    def add(self, key: str) -> None:
        if not key or (plain := key.encode(errors="replace")) in self._keys:
            return
        self._keys.add(plain)
        if len(key) >= _SECRET_LENGTH:
            _insert(self._everywhere, _spellings(key))
        elif len(key) > 3:
            whole = _spellings(key) + rb"(?!\w)"
            may_be_said = _ORDINARY.fullmatch(key) or maker_of(key)  # a model's name, as llama3
            _insert(self._everywhere, (_BEARER if may_be_said else _word_start(rb"\w")) + whole)
            # After a quotation mark it may be a name in the JSON.
            _insert(self._in_errors, _word_start(rb'\w"') + whole)

    def file(self, path: str, content: bytes) -> bytes:
        """Cut keys out of an author's file, and out of its addresses that no assistant uses."""
        if path.endswith(".py"):  # a scorer is registered by its hash
            return self(content)
        # In UTF-16, a key is other bytes.
        is_wide = b"\0" in content and path.lower().endswith(".toml")
        plain = decode(content, Path(path)).encode() if is_wide else content
        scrubbed = self(_ADDRESS.sub(_without_key, plain))
        return content if scrubbed == plain else scrubbed

    def __call__(self, data: bytes, *, error: bool = False) -> bytes:
        """Cut keys out. An `error` loses more: providers quote parts of a key that they reject."""
        for key in (*self._everywhere, *(self._in_errors if error else ())):
            data = key.sub(_MARK, data)
        if error and self._keys:
            data = _SIGNATURE.sub(_MARK, data)
            data = _WORD.sub(lambda word: _MARK if self._is_part(word[0]) else word[0], data)
        return data

    def text(self, text: str) -> str:
        return self(text.encode(errors="replace"), error=True).decode(errors="replace")

    def _is_part(self, word: bytes) -> bool:
        head, *rest = _MASK.split(word)
        head, tail = head.rstrip(b"."), rest[-1].rstrip(b".") if rest else b""
        if rest and len(head + tail) >= 4:
            return any(key.startswith(head) and key.endswith(tail) for key in self._keys)
        return len(head) >= _SECRET_LENGTH and any(head in key for key in self._keys)


def _spellings(key: str) -> bytes:
    """Return a pattern for `key`, with any of its signs escaped as in a URL, JSON or HTML."""

    def sign(char: str) -> str:
        if char.isascii() and char.isalnum():
            return char
        percent = "".join(f"%(?:25)?{byte:02x}" for byte in char.encode(errors="replace"))
        plain = map(re.escape, (char, json.dumps(char)[1:-1], html.escape(char), f"\\{char}"))
        coded = rf"\\u{ord(char):04x}|&#x{ord(char):x};|&#{ord(char)};"
        return f"(?:{'|'.join(dict.fromkeys(plain))}|(?i:{percent}|{coded}))"

    return "".join(map(sign, key)).encode(errors="ignore")


def _word_start(not_after: bytes) -> bytes:
    return rb"(?:(?<![%b])|%b)" % (not_after, _AFTER_ESCAPE)


def _insert(patterns: list[re.Pattern[bytes]], pattern: bytes) -> None:
    """The longest go first, since one key may hold another."""
    patterns[:] = sorted(
        {*patterns, re.compile(pattern)}, key=lambda p: (-len(p.pattern), p.pattern)
    )


def _without_key(found: re.Match[bytes]) -> bytes:
    return found[1] + public_address(found[2].decode("latin-1")).encode("latin-1")
