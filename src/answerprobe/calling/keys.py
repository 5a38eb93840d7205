"""Keep keys out of everything that is stored."""

import json
import os
import re
from collections.abc import Iterable
from pathlib import Path
from urllib.parse import quote

from answerprobe.calling.addresses import is_wordy, possible_keys, public_address, variables_in
from answerprobe.calling.credentials import AWS_VARIABLES, credentials_for
from answerprobe.calling.settings import Connection
from answerprobe.inputs.text import decode
from answerprobe.providers import ROUTES, Route

_MARK = b"[scrubbed]"
_SECRET_LENGTH = 12
"""A shorter key is a stand-in such as "ollama", which an answer may use as a word."""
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
        self._keys: list[bytes] = []
        self._names: set[bytes] = set()
        """Parts of an address that may be keys, but read like names. Only errors lose them."""
        variables = {name for route in ROUTES.values() for name in route.key_variables}
        for each in connections:
            variables |= {each.api_key_env or "", *variables_in(each.api_base or "")}
            for part in possible_keys(each.api_base or ""):
                if is_wordy(part):
                    self._names.add(part.encode())
                else:
                    self.add(part)
        for name in (*variables, *AWS_VARIABLES):
            self.add(os.environ.get(name, "").strip())

    def add(self, key: str) -> None:
        if key and key.isascii():
            spellings = (key, quote(key, safe=""), json.dumps(key)[1:-1].replace("/", "\\/"))
            self._keys = sorted({*self._keys, *map(str.encode, spellings)}, key=len, reverse=True)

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
        for key in self._keys:
            if len(key) >= _SECRET_LENGTH:
                data = data.replace(key, _MARK)
            elif error and len(key) > 3:
                data = re.sub(rb'(?<![\w"])' + re.escape(key) + rb"(?!\w)", _MARK, data)
        for name in self._names if error else ():
            data = data.replace(name, _MARK)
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


def _without_key(found: re.Match[bytes]) -> bytes:
    return found[1] + public_address(found[2].decode("latin-1")).encode("latin-1")
