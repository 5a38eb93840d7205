"""Read the target of a redirect, a cache or a translation out of its address."""

import base64
import re
from contextlib import suppress
from urllib.parse import SplitResult, unquote, urlsplit

_GOOGLE = r"google\.(?:com?\.)?[a-z]{2,3}"
# Each is matched against the host, with any subdomain, and the whole path.
_IN_QUERY = {
    rf"{_GOOGLE}/url": "url q",
    rf"{_GOOGLE}/imgres": "imgrefurl",
    rf"(?:{_GOOGLE}|googleadservices\.com)/(?:pagead/)?aclk": "adurl",
    rf"translate\.(?:{_GOOGLE}|googleusercontent\.com)/(?:translate\w*|website)": "u",
    r"webcache\.googleusercontent\.com/search": "q",
    r"bing\.com/(?:ck/a|aclick|news/apiclick\.aspx)": "u url",
    r"(?:microsofttranslator|translatetheweb)\.com/(?:bv\.aspx)?": "a",
    r"duckduckgo\.com/l/?": "uddg",
    r"(?:facebook|messenger)\.com/(?:l\.php|flx/warn/?)": "u",
    r"l\.(?:instagram\.com|threads\.(?:net|com)|wl\.co)/(?:l/?)?": "u",
    r"safelinks\.protection\.(?:outlook\.com|office365\.us)/.*": "url",
    r"teams\.cdn\.office\.net/.*safelinks.*": "url",
    r"linkedin\.com/safety/go/?": "url",
    r"out\.reddit\.com/.*": "url",
    r"(?:slack-redir\.net|tiktok\.com)/link(?:/v2)?": "url target",
    r"steamcommunity\.com/linkfilter/?": "url u",
    r"t\.umblr\.com/redirect": "z",
    r"link\.(?:zhihu\.com|juejin\.cn|csdn\.net)/": "target",
    r"(?:go\.skimresources\.com|go\.redirectingat\.com|redirect\.viglink\.com)/": "url u",
    r"youtube\.com/redirect": "q",
}
# On any site, a path that says what it does.
_ON_ANY_SITE = {
    r"[^/]+/(?:[\w-]+/)?(?:\w*redir(?:ect)?|out|outbound|away|goto|leaving)(?:\.\w+|/)?": (
        "url u q to target dest destination link"
    ),
}
_IN_PATH = (
    rf"{_GOOGLE}/amp/(?:s/)?(?P<target>.+)",
    r"(?:cdn\.ampproject\.org|bing-amp\.com)/(?:[a-z]{1,2}/)+(?P<target>.+)",
    r"web\.archive\.org/web/(?:\d+\w*/)?(?P<target>.+)",
    r"archive\.(?:today|ph|is|md)/(?:[\d.-]+/|newest/|oldest/)?(?P<target>https?:.+)",
    r"r\.jina\.ai/(?P<target>https?:.+)",
    r"(?:href\.li|anonym\.to)/\?(?P<target>.+)",
    r"urldefense\.com/v3/__(?P<target>[^*]+?)__;.*",
    r"r\.search\.yahoo\.com/.*?/RU=(?P<encoded>[^/]+)/R.*",
)
_SUBDOMAINS = r"(?:[\w-]+\.){0,5}"
_QUERY_RULES = [
    (re.compile(_SUBDOMAINS + key), names.split())
    for key, names in (_IN_QUERY | _ON_ANY_SITE).items()
]
_SHORTENERS = """t.co bit.ly j.mp goo.gl g.co g.page share.google search.app page.link tinyurl.com
    ow.ly buff.ly is.gd v.gd t.ly rb.gy cutt.ly rebrand.ly shorturl.at tiny.cc s.id lnkd.in fb.me
    dlvr.it ift.tt trib.al flip.it apple.news amzn.to amzn.eu a.co geni.us aka.ms wp.me hubs.ly
    hubs.la bl.ink dub.sh short.gy shorturl.fm surl.li qrco.de app.link onelink.me t.cn url.cn
    dwz.cn naver.me me2.do vk.cc clck.ru sl.bing.net feedproxy.google.com r.search.yahoo.com
    ct.sendgrid.net urldefense.com urldefense.proofpoint.com"""
_HIDING = (
    rf"(?:{'|'.join(map(re.escape, _SHORTENERS.split()))})(?:/.*)?",
    rf"news\.{_GOOGLE}/(?:__i/rss/rd/|rss/)?(?:articles|read)/.+",
    rf"{_GOOGLE}/(?:goto|share\.google)|(?:baidu|sogou|so)\.com/link",
    r"archive\.(?:today|ph|is|md)/\w{4,6}|list-manage\.com/track/click",
    r"vertexaisearch\.cloud\.google\.com/grounding-api-redirect/.*",
)
_WRAPPER = re.compile(rf"{_SUBDOMAINS}(?:{'|'.join((*_HIDING, *_IN_QUERY))})")
_PATH_RULES = [re.compile(_SUBDOMAINS + pattern) for pattern in _IN_PATH]
_ADDRESS = re.compile(r"(?:(https?):/{1,2})?((?:[\w-]+\.)+[\w-]{2,}(?:[:/?#].*)?)", re.IGNORECASE)
_VIEWER_OPTIONS = re.compile(r"_x_tr_|amp_(?:js_v|gsa|r|tf)=|usqp=")
_MOST_LAYERS = 5


def target_of(url: str) -> str:
    """Return the address that `url` leads to by its own words. For most, that is `url` itself."""
    for _ in range(_MOST_LAYERS):
        target = None
        with suppress(ValueError):
            target = _unwrapped(split(url))
        if not (address := _ADDRESS.fullmatch(target or "")):
            break
        url = f"{address[1] or 'https'}://{address[2]}"
    return url


def hides_target(page: str) -> bool:
    """Whether a page that `target_of` could not unwrap is a short link or another redirect."""
    path = page.partition("?")[0]
    return bool(_WRAPPER.fullmatch(path if "/" in path else f"{path}/"))


def split(url: str) -> SplitResult:
    """Split an address, which people may have written without its scheme."""
    url = url.strip()
    return urlsplit(url if re.match(r"(?:[A-Za-z][\w+.-]*:)?//", url) else f"//{url}")


def _unwrapped(parts: SplitResult) -> str | None:
    host, pairs = (parts.hostname or "").rstrip("."), parts.query.split("&")
    query = "&".join(pair for pair in pairs if not _VIEWER_OPTIONS.match(pair))
    rest = (parts.path or "/") + (f"?{query}" if query else "")
    if host.endswith(".translate.goog"):
        # The host's dots are written as hyphens, and its hyphens twice.
        labels = host.removesuffix(".translate.goog").split("--")
        return "-".join(label.replace("-", ".") for label in labels) + rest
    if host == "youtu.be" and parts.path[1:]:
        return f"youtube.com/watch?v={parts.path[1:]}"
    for rule in _PATH_RULES:
        if found := rule.fullmatch(host + rest):
            return unquote(found["encoded"]) if found.lastgroup == "encoded" else found["target"]
    values = {name.removeprefix("amp;"): v for name, _, v in (p.partition("=") for p in pairs)}
    for rule, names in _QUERY_RULES if query else ():
        if rule.fullmatch(host + (parts.path or "/")):
            return next(filter(None, (_decoded(values.get(name, "")) for name in names)), None)
    return None


def _decoded(value: str) -> str | None:
    value = unquote(value)
    if cached := re.match(r"cache:(?:[\w-]{12}:)?([^+ ]+)", value):
        return cached[1]
    if encoded := re.fullmatch(r"(?:a1)?(aHR0c[\w=-]+)", value):  # Bing's base64 of "http"
        value = base64.urlsafe_b64decode(encoded[1] + "==").decode()
    if re.match(r"https?%3A", value, re.IGNORECASE):
        value = unquote(value)
    return value if re.match(r"https?://|www\.", value, re.IGNORECASE) else None
