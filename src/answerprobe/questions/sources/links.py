"""Whether a link is alive. Only the site's own word that a page is gone makes it dead."""

import re
from urllib.parse import parse_qs, unquote, urlsplit

from answerprobe.questions.state.pages import Link, Notice, Page, is_gemini_link

# A host that is not found is unreachable too: a filter or a resolver that is offline gives the
# same reply as a domain that is gone.
_FAULTS: dict[str, Link] = {
    "private": "not_fetched", "terms": "not_fetched", "paused": "not_fetched",
    "robots": "blocked", "crawl_delay": "blocked",
}  # fmt: skip
_LANGUAGE = (
    "ar|bg|ca|cs|cy|da|de|el|en|es|et|fa|fi|fr|he|hi|hu|it|ja|ko|lt|lv|nb|nl|no|pl|pt|ro|ru|sk|sl|"
    "sv|th|tr|uk|vi|zh|eng|english|deutsch|francais|espanol|italiano"
)
_HOME_NAME = (
    "index|home(-?page)?|default|main|front-?page|welcome|start(-?(page|seite|pagina|sida|side))?|"
    "willkommen|hauptseite|(page-?d-?)?accueil|bienvenue|in[ií]cio|inici|portada|bienvenidos?|"
    "(p[aá]gina-?)?(inicial|principale?|iniziale)|benvenuti|welkom|hem|hjem|forside|etusivu|"
    "ana-?sayfa|strona-?glowna|uvod|domu|fooldal|acasa|beranda|trang-?chu|glavnaya|главная|首页"
)
_HOME = re.compile(
    rf"(/({_LANGUAGE})([-_][a-z][a-z])?)?(/({_HOME_NAME})(\.\w+)?){{0,2}}/*",
    re.IGNORECASE,
)
_NAMES_A_PAGE = re.compile(r"p|q|v|title|page|post|article|(\w+_|page|cur|item)?id", re.IGNORECASE)
_ERROR = re.compile(r"(^|/errors?)/404(\.\w+)?/?$|/(page-?)?not-?found(\.\w+)?/?$", re.IGNORECASE)
_LOGIN = re.compile(
    r"//(consent|login|accounts?|auth)\.|/(log-?in|sign[-_]?in|subscribe|paywall|captcha|consent)"
    r"(\.\w+)?(/|$)",
    re.IGNORECASE,
)
_SHORTENERS = {"bit.ly", "t.co", "tinyurl.com", "goo.gl", "ow.ly", "lnkd.in", "doi.org"}


def link_of(page: Page, notice: Notice | None) -> tuple[Link, str]:
    """Return the status of a link with its cause, which is a short name or an HTTP status."""
    if page.fault:
        return _FAULTS.get(page.fault, "unreachable"), page.fault
    status, last = page.hops[-1].status or 0, page.hops[-1].url
    to_login = _LOGIN.search(last.partition("?")[0]) and not _LOGIN.search(page.url)
    if notice == "wall" or "cf-mitigated" in (page.headers or {}) or to_login:
        return "blocked", "wall"
    if notice == "outage":
        return "unreachable", notice
    if status in (404, 410):
        return "dead", str(status)
    if (400 < status < 500 and status != 408) or status == 999:
        return "blocked", str(status)
    if not 200 <= status < 300 or status == 202:  # which some filters send in place of a page
        return "unreachable", str(status)
    to_error = len(page.hops) > 1 and _ERROR.search(urlsplit(last).path)
    if notice == "not_found" or to_error:
        return "dead", "not_found"
    # A link that only forwards may stand for a home page, so the link behind it is looked at.
    cited = next((hop.url for hop in page.hops if not _only_forwards(hop.url)), last)
    if _is_home(cited) or not _is_home(last):
        return "live", str(status)
    if _host(cited) in (_host(hop.url) for hop in page.hops if _is_home(hop.url)):
        return "dead", "to_home"
    return "unreachable", "to_other_home"  # a short link, or a domain that changed hands


def _is_home(url: str) -> bool:
    parts = urlsplit(url)
    names_a_page = parts.fragment or any(map(_NAMES_A_PAGE.fullmatch, parse_qs(parts.query)))
    return bool(_HOME.fullmatch(unquote(parts.path).partition(";")[0])) and not names_a_page


def _only_forwards(url: str) -> bool:
    return is_gemini_link(url) or _host(url) in _SHORTENERS or "=http" in urlsplit(url).query


def _host(url: str) -> str:
    return (urlsplit(url).hostname or "").removeprefix("www.")
