"""Read secrets from the environment, and cut them out of all that is kept."""

import html
import io
import json
import os
from collections.abc import Iterator
from pathlib import Path
from secrets import token_hex
from typing import Any, TypeVar
from urllib.parse import quote, quote_plus, unquote
from zipfile import ZIP_DEFLATED, ZipFile

from answerprobe.calling.keys import Scrubber
from answerprobe.errors import InputError
from answerprobe.records import Record
from answerprobe.shopping.checkout.contract.plan import CheckoutPlan
from answerprobe.shopping.evidence import EvidenceFolder, Stored

Kept = TypeVar("Kept", bound=Record)

_MARK = b"[scrubbed]"
_SHORTEST = 8


def secrets_of(plan: CheckoutPlan) -> dict[str, str]:
    """Return the value of each variable that the plan names, or raise an InputError."""
    values = {name: os.environ.get(name, "").strip() for name in _variables(plan)}
    for name, value in values.items():
        if not value:
            raise InputError(f"The study needs the environment variable {name}, which is not set.")
        if len(value) < _SHORTEST or not (value.isascii() and value.isprintable()):
            raise InputError(
                f"{name} must hold at least {_SHORTEST} printable ASCII characters. A shorter "
                "secret cannot be told from a page's own text, and so not cut out of it."
            )
    return values


def salt() -> str:
    """A private file's hash is published, and must not confirm a guess at a short text."""
    return token_hex(16)


def _variables(plan: CheckoutPlan) -> Iterator[str]:
    yield from (each.value_env for task in plan.tasks for each in task.cookies if each.value_env)
    yield from (each.value_env for each in plan.shop.prepare or () if each.value_env)
    for request in plan.requests():
        yield from (request.headers_env or {}).values()


class Vault:
    """The way into the evidence folder and the archive for whatever came from a browser."""

    def __init__(self, plan: CheckoutPlan, evidence: EvidenceFolder) -> None:
        self.secrets = secrets_of(plan)
        self._evidence, self._keys = evidence, Scrubber(())
        keys = (getattr(agent, "api_key_env", None) or "" for agent in plan.agents)
        values = [*self.secrets.values(), *(os.environ.get(name, "").strip() for name in keys)]
        # A shop may echo the token of "Bearer TOKEN" alone.
        values += [value.rpartition(" ")[2] for value in values]
        spellings = {
            spelling.encode()
            for value in values
            if len(value) >= _SHORTEST
            for spelling in (
                *(spell(value) for spell in (str, quote, quote_plus, unquote, html.escape)),
                json.dumps(value)[1:-1],
            )
        }
        self._spellings = sorted(spellings, key=len, reverse=True)

    def keep(self, content: bytes | str, suffix: str = ".txt") -> Stored:
        content = content.encode(errors="replace") if isinstance(content, str) else content
        return self._evidence.add_bytes(self._scrubbed(content), suffix)

    def keep_trace(self, path: Path) -> Stored:
        if not self._spellings:
            return self._evidence.add(path)
        copy = io.BytesIO()
        with ZipFile(path) as trace, ZipFile(copy, "w", ZIP_DEFLATED) as scrubbed:
            for name in trace.namelist():
                scrubbed.writestr(name, self._scrubbed(trace.read(name)))
        return self._evidence.add_bytes(copy.getvalue(), ".zip")

    def cleaned(self, record: Kept) -> Kept:
        """Return a record without secrets, and without the halves of characters that pages hold."""
        return type(record).model_validate(self._cleaned(record.model_dump()))

    def cleaned_text(self, text: str) -> str:
        return self._scrubbed(text.encode(errors="replace")).decode()

    def _cleaned(self, value: Any) -> Any:
        if isinstance(value, dict):
            return {key: self._cleaned(each) for key, each in value.items()}
        if isinstance(value, list | tuple):
            return [self._cleaned(each) for each in value]
        return self.cleaned_text(value) if isinstance(value, str) else value

    def _scrubbed(self, content: bytes) -> bytes:
        for spelling in self._spellings:
            content = content.replace(spelling, _MARK)
        return self._keys(content)
