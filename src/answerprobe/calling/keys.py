"""Find API keys in the environment, and keep them out of everything that is stored."""

import json
import os
import re
from collections.abc import Iterable
from urllib.parse import quote

from answerprobe.calling.settings import Connection
from answerprobe.providers import ROUTES, Route

_MARK = b"[scrubbed]"
_SECRET_LENGTH = 12
"""A shorter key is a stand-in such as "ollama", which an answer may use as a word."""
_WORD = re.compile(rb"[\w*.-]{8,}")
_MASK = re.compile(rb"\*{2,}|\.{3,}")


def key_for(route: Route, connection: Connection) -> str | None:
    keys = (os.environ.get(name, "").strip() for name in _variables(route, connection))
    return next(filter(None, keys), None)


def key_problem(route: Route, connection: Connection) -> str | None:
    """Say what keeps an assistant from being asked for want of a key, if anything does."""
    key, variables = key_for(route, connection), _variables(route, connection)
    if key is None and (route.needs_key or connection.api_key_env):
        return f"{variables[0]} is not set"
    if key and not (key.isascii() and key.isprintable()):
        return f"{variables[0]} holds characters that no key has"
    return None


def _variables(route: Route, connection: Connection) -> tuple[str, ...]:
    return (connection.api_key_env,) if connection.api_key_env else route.key_variables


class Scrubber:
    """Knows the keys of a study's connections, and every provider's usual one."""

    def __init__(self, connections: Iterable[Connection]) -> None:
        names = {name for route in ROUTES.values() for name in route.key_variables}
        names |= {each.api_key_env for each in connections if each.api_key_env}
        keys = {key for name in names if (key := os.environ.get(name, "").strip()).isascii()}
        spellings = {
            spelling.encode()
            for key in keys - {""}
            for spelling in (key, quote(key, safe=""), json.dumps(key)[1:-1].replace("/", "\\/"))
        }
        self._keys = sorted(spellings, key=len, reverse=True)

    def __call__(self, data: bytes, *, error: bool = False) -> bytes:
        """Cut keys out. An `error` loses more: providers quote parts of a key that they reject."""
        for key in self._keys:
            if len(key) >= _SECRET_LENGTH:
                data = data.replace(key, _MARK)
            elif error and len(key) > 3:
                data = re.sub(rb'(?<![\w"])' + re.escape(key) + rb"(?!\w)", _MARK, data)
        if error and self._keys:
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
