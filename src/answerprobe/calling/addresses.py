"""Some gateways take their key in the path of the address. It is used, and never stored."""

import os
import re
from collections.abc import Iterator
from hashlib import sha256
from typing import Any
from urllib.parse import unquote

from answerprobe.errors import InputError

_URL = re.compile(r"(?P<scheme>\w+://)(?:[^/?#]*@)?(?P<host>[^/?#]*)(?P<path>[^?#]*).*", re.DOTALL)
_VARIABLE = re.compile(r"\$\{([A-Z_][A-Z0-9_]*)\}")
# Nothing tells a short key from a name, so only these parts of a path are kept.
_HARMLESS = re.compile(
    r"v\d{1,2}((alpha|beta)\d?)?|anthropic|api|beta|chat|compat|compatible-mode|deployments|gateway"
    r"|inference|models|openai|paas|proxy|responses|serverless|hidden-[0-9a-f]{3}|"
)
_WORD = re.compile(r"[A-Z]?[a-z]{0,12}|[A-Za-z\d]{1,4}|v\d(alpha|beta)\d?")
_KEY_WORD = re.compile(r"(api)?key|token|secret|password|[sp]k", re.IGNORECASE)


def public_address(url: str) -> str:
    """Return `url` without its user, its query and any part of its path that may be a key."""
    if not (parts := _URL.fullmatch(url)):
        return url
    return parts["scheme"] + parts["host"] + "/".join(map(_public, parts["path"].split("/")))


def public_url(url: str, api_base: str) -> str:
    """Return the URL of a request to `api_base`. What litellm added to it is no secret."""
    parts = url.split("/")
    for position, part in enumerate(_path(api_base), 3):
        # A route may have put a path of its own in the place of this part.
        if _VARIABLE.search(part) or any(map(_may_be_key, parts[position : position + 1])):
            parts[position : position + expanded(part).count("/") + 1] = [_public(part)]
    return "/".join(parts)


def possible_keys(api_base: str) -> Iterator[str]:
    """Yield the parts of the path that are never kept, those from variables among them."""
    return map(unquote, filter(_may_be_key, _path(expanded(api_base))))


def is_wordy(part: str) -> bool:
    """Whether it could be a name, such as a model's, which an answer may hold too."""
    words = re.split(r"[-_.]", part)
    return all(_WORD.fullmatch(word) and not _KEY_WORD.fullmatch(word) for word in words)


def variables_in(api_base: str) -> list[str]:
    return _VARIABLE.findall(api_base)


def expanded(api_base: str) -> str:
    return _VARIABLE.sub(lambda name: os.environ.get(name[1], "").strip(), api_base)


def require_public_addresses(place: str, new: Any, archived: Any = None) -> None:
    """Refuse data that would have to be archived with an `api_base` that may hold a key."""
    for address in set(_addresses_in(new)) - set(_addresses_in(archived)):
        if (public := public_address(address)) != address:
            raise InputError(
                f"{place}: api_base: would be archived, and {public} may hold a key where it says "
                "hidden. Put that part in an environment variable, and write ${NAME} in its place."
            )


def _addresses_in(data: Any) -> Iterator[str]:
    if isinstance(data, dict):
        if isinstance(data.get("api_base"), str):
            yield data["api_base"]
        data = list(data.values())
    if isinstance(data, list):
        yield from (address for item in data for address in _addresses_in(item))


def _path(url: str) -> list[str]:
    return url.split("/")[3:]


def _may_be_key(part: str) -> bool:
    return not (_HARMLESS.fullmatch(part) or _VARIABLE.fullmatch(part))


def _public(part: str) -> str:
    # Enough of a hash to show that an address changed, and too little to confirm a guess.
    return f"hidden-{sha256(part.encode()).hexdigest()[:3]}" if _may_be_key(part) else part
