"""Comparable forms of a source's URL. No link is ever followed."""

import re
from functools import cache
from urllib.parse import unquote

from publicsuffixlist import PublicSuffixList

from answerprobe.providers.sources.hosts import site_of
from answerprobe.providers.sources.redirects import hides_target, split, target_of

_TRACKING = re.compile(r"(utm_\w+|gclid|fbclid|msclkid|srsltid|msockid)(=|$)", re.IGNORECASE)
_HOST = re.compile(r"[\w-]+(\.[\w-]+)+")
_ROUTE = re.compile(r"(?:!/?|/)(?P<path>[^?#]*)(?:\?(?P<query>[^#]*))?")
_REDIRECT = "vertexaisearch.cloud.google.com/grounding-api-redirect/"


def page_and_domain(url: str, title: str | None) -> tuple[str | None, str | None]:
    """Return the URL without what does not change the page, and its registrable domain.

    A redirect that names its target counts as that target. One that hides it has neither.
    """
    try:
        parts = split(target_of(url))
        host, port = (parts.hostname or "").rstrip("."), parts.port
        host = host.encode("idna").decode()
    except ValueError:
        return None, None
    if not host:
        return None, None
    if (host + parts.path).startswith(_REDIRECT):
        # Gemini hides the page, and names its site in the title.
        named = title and _HOST.fullmatch(title.strip())
        return None, page_and_domain(named[0], None)[1] if named else None
    page = host.removeprefix("www.") + (f":{port}" if port not in (None, 80, 443) else "")
    page += _comparable(parts.path, parts.query)
    if hides_target(page):
        return None, None
    # A single-page site has the path of its page in the fragment.
    if route := _ROUTE.match(parts.fragment.partition(":~:")[0]):
        rest = _comparable(f"/{route['path']}", route["query"] or "")
        page += f"#{rest}" if rest else ""
    is_address = ":" in host or host.replace(".", "").isdigit()
    return page, host if is_address else site_of(
        page, _suffixes().privatesuffix(host) or host
    ).domain


def _comparable(path: str, query: str) -> str:
    kept = "&".join(sorted(p for p in query.split("&") if p and not _TRACKING.match(p)))
    return unquote(path).rstrip("/") + (f"?{kept}" if kept else "")


@cache
def _suffixes() -> PublicSuffixList:
    return PublicSuffixList()
