"""Read a request in every way that a shop's server might."""

import html
import json
import posixpath
import re
import unicodedata
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from email import message_from_bytes
from email.message import Message
from urllib.parse import unquote, unquote_plus

MAX_BODY_BYTES = 2_000_000
_MAX_FIELDS = 20_000
_MAX_DEPTH = 6
"""How many times a value may be wrapped in another encoding."""

# In these an ASCII word is spelt with ASCII's bytes.
_CHARSET = re.compile(r"utf-?8|(us-)?ascii|iso-8859-\d+|latin-?1|windows-125\d")
_BINARY = re.compile(r"[\x00-\x08\x0e-\x1b]")
_FORM = re.compile(r"[^\s=&<>{}\"]*(=[^&\r\n]*)?(&[^\s=&<>{}\"]*(=[^&\r\n]*)?)*")
_ESCAPE = re.compile(r"[\\%]u([0-9a-fA-F]{4})")


class UnreadableError(Exception):
    """What the request says cannot be told, so it may order."""


@dataclass
class Content:
    """What a query or a body says, with all text folded."""

    fields: list[tuple[str, str]] = field(default_factory=list)
    texts: list[str] = field(default_factory=list)
    """Every name and value."""
    prose: list[str] = field(default_factory=list)
    """Text in a format that is not split into fields here, such as XML."""
    verbatim: list[tuple[str, str]] = field(default_factory=list)
    """The fields as they were written, since GraphQL's names and hashes keep their case."""
    whole: str = ""
    """A body that is no JSON, as it was written."""

    def __add__(self, other: "Content") -> "Content":
        return Content(
            self.fields + other.fields,
            self.texts + other.texts,
            self.prose + other.prose,
            self.verbatim + other.verbatim,
            self.whole or other.whole,
        )

    def add_form(self, text: str, depth: int = 0) -> None:
        # Some servers also split at a semicolon.
        for pair in text.split("&") + (re.split("[&;]", text) if ";" in text else []):
            name, _, value = pair.partition("=")
            self.add_field(unquote_plus(name), unquote_plus(value), depth)

    def add_field(self, name: str, value: str, depth: int) -> None:
        if depth > _MAX_DEPTH or len(self.fields) > _MAX_FIELDS:
            raise UnreadableError
        self.fields.append((folded(unquote(name)), folded(value)))
        self.texts += self.fields[-1]
        # A value is often a document of its own, such as GraphQL's variables.
        if not self._add_json(value, name, depth + 1):
            self.verbatim.append((unquote(name), value))
            if (decoded := unquote(value)) != value:
                self.add_field(name, decoded, depth + 1)
            elif "=" in value.rstrip("="):
                for pair in re.split("[?&]", value):
                    inner, _, said = pair.partition("=")
                    self.fields.append((folded(f"{name}.{inner}"), folded(said)))

    def add_text(self, text: str, *, claims_json: bool = False) -> None:
        """Read a body whatever type it claims, since servers often do."""
        is_json = self._add_json(text, "", 0)
        if not is_json or "&" in text:
            known = len(self.verbatim)
            self.add_form(text)
            if is_json and claims_json:  # a link in one of its values names no operation
                del self.verbatim[known:]
        if not is_json:
            self.whole += text
        if not is_json and not _FORM.fullmatch(text):
            unescaped = _ESCAPE.sub(lambda escape: chr(int(escape[1], 16)), text)
            self.prose.append(folded(html.unescape(unquote(unescaped))))

    def _add_json(self, text: str, name: str, depth: int) -> bool:
        if not text.lstrip().startswith(("{", "[", '"')):
            return False
        try:
            # Pairs are kept as they come: servers differ on which of two equal keys counts.
            data = json.loads(text, object_pairs_hook=tuple, parse_int=str, parse_float=str)
            leaves = list(_leaves(name, data))
        except ValueError:
            return False
        except RecursionError:
            raise UnreadableError from None
        for leaf in leaves:
            self.add_field(*leaf, depth)
        return True


def folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold().strip()


def steps(name: str) -> list[str]:
    """Split the name of a nested field, and leave out its places in lists."""
    return [step for step in re.split(r"[.\[\]]", name) if step and not step.isdecimal()] or [name]


def paths(raw: str) -> set[str]:
    """Return each path that a server might take `raw` for."""
    found = set()
    for _ in range(_MAX_DEPTH):
        bare = re.sub(r";[^/]*|\x00.*", "", raw.replace("\\", "/"))
        found |= {folded(raw).rstrip("/") or "/", tidy_path(raw), tidy_path(bare)}
        if unquote(raw) == raw:
            return found
        raw = unquote(raw)
    raise UnreadableError


def tidy_path(path: str) -> str:
    return posixpath.normpath("/" + folded(path).lstrip("/"))


def read_query(query: str) -> Content:
    content = Content()
    if query:
        content.add_form(query)
    return content


def read_body(body: bytes, content_type: str = "", encoding: str = "") -> Content:
    content = Content()
    if not body:
        return content
    for coding in ["identity", *reversed(encoding.lower().replace(",", " ").split())]:
        if len(body := _inflated(body, coding)) > MAX_BODY_BYTES:
            raise UnreadableError
    head = f"Content-Type: {content_type}\r\n\r\n".encode(errors="replace")
    message = message_from_bytes(head)
    text = _text(body, message)
    if message.get_content_maintype() == "multipart":
        _add_parts(content, message_from_bytes(head + body))
    else:
        content.add_text(text, claims_json=message.get_content_subtype().endswith("json"))
    return content


def _add_parts(content: Content, message: Message) -> None:
    for part in message.walk():
        if part.defects:
            raise UnreadableError
        if isinstance(value := part.get_payload(decode=True), bytes):
            name = part.get_param("name", header="content-disposition")
            if not isinstance(name, str):
                raise UnreadableError
            content.add_field(name, _text(value, part), 0)
    for each in (message.preamble, message.epilogue):
        content.add_text(each or "")


def _text(body: bytes, declared: Message) -> str:
    charset = declared.get_content_charset("utf-8")
    if not _CHARSET.fullmatch(charset):
        raise UnreadableError
    try:
        text = body.decode(charset).removeprefix("\ufeff")
    except (UnicodeError, LookupError):
        raise UnreadableError from None
    if _BINARY.search(text):
        raise UnreadableError
    return text


def _inflated(body: bytes, coding: str) -> bytes:
    if coding == "identity":
        return body
    if coding not in ("gzip", "x-gzip", "deflate"):
        raise UnreadableError
    inflater = zlib.decompressobj(wbits=32 + zlib.MAX_WBITS)  # either header
    try:
        body = inflater.decompress(body, MAX_BODY_BYTES + 1)
    except zlib.error:
        raise UnreadableError from None
    if not inflater.eof or inflater.unused_data:
        raise UnreadableError
    return body


def _leaves(name: str, data: object) -> Iterator[tuple[str, str]]:
    if isinstance(data, tuple | list):
        if not data:
            yield name, ""
        for place, item in enumerate(data):
            key, value = item if isinstance(data, tuple) else (str(place), item)
            yield from _leaves(".".join(filter(None, (name, key))), value)
    else:
        yield name, data if isinstance(data, str) else json.dumps(data)
