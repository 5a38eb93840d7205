"""Comparable forms of a source's URL. No link is ever followed."""

import re
from functools import cache
from urllib.parse import unquote

from publicsuffixlist import PublicSuffixList

from answerprobe.providers.sources.hosts import site_of
from answerprobe.providers.sources.redirects import split, target_of

_TRACKING = re.compile(r"(utm_\w+|gclid|fbclid|msclkid|srsltid|msockid)(=|$)", re.IGNORECASE)
_HOST = re.compile(r"[\w-]+(\.[\w-]+)+")
_REDIRECT = "vertexaisearch.cloud.google.com/grounding-api-redirect/"


def page_and_domain(url: str, title: str | None) -> tuple[str | None, str | None]:
    """Return the URL without what does not change the page, and its registrable domain.

    A redirect that names its target counts as that target.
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
    query = "&".join(sorted(p for p in parts.query.split("&") if p and not _TRACKING.match(p)))
    page = host.removeprefix("www.") + (f":{port}" if port not in (None, 80, 443) else "")
    page += unquote(parts.path).rstrip("/") + f"?{query}" * bool(query)
    is_address = ":" in host or host.replace(".", "").isdigit()
    return page, host if is_address else site_of(
        page, _suffixes().privatesuffix(host) or host
    ).domain


@cache
def _suffixes() -> PublicSuffixList:
    return PublicSuffixList()
