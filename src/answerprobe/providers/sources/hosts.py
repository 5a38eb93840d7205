"""Whose site a page is on, where one host holds the pages of many owners."""

import re
from functools import cache, lru_cache
from typing import NamedTuple

from answerprobe.providers.sources.redirects import hides_target

# Builders that give each customer a subdomain, and that the Public Suffix List lacks.
_BUILDER = re.compile(
    r"(?:blogspot|webnode)\.[a-z.]+|(?:squarespace|wordpress|wpcomstaging|weebly|weeblysite|wix"
    r"|godaddysites|jimdo|jimdofree|jimdosite|mystrikingly|strikingly|ueniweb|substack|tumblr"
    r"|medium|tistory|livejournal|typepad|over-blog|bigcartel|bandcamp|yolasite|zohosites|odoo"
    r"|simplesite|webs|tripod|mailchimpsites|sumupstore|eatbu|goope|fc2|beehiiv|wikidot|fandom"
    r"|hostingersite|myportfolio|mozello|amebaownd|site-solocal)\.com"
    r"|(?:business|negocio|company|my\.canva)\.site|site123\.me|ghost\.io|tilda\.ws|neocities\.org"
    r"|sumup\.link|metro\.(?:rest|bar|biz)|modoo\.at|imweb\.me|home\.blog|itch\.io|beepworld\.de"
)
_BUILDERS_OWN = re.compile(
    r"www|support|help|forum|developers?|status|static\d*|images|cdn|[a-z]{2}"
)
_BY_PATH = re.compile(r"sites\.google\.com/(?:view/|site/|a/[^/?]+/|[^/?]+\.[^/?]+/)[^/?]+", re.I)
_N = r"[^/?&]+"
_END = r"(?=[/?]|$)"

# For each platform: its domains, and the forms of its addresses in the order
# in which they are tried. A group holds the account, and its name says what sort of key that is.
# A form without a group is a page of no account. Any other address does not tell whose it is.
_PLATFORMS = {
    "facebook.com fb.com fb.watch": (
        r"/(?:profile|permalink|story)\.php\?(?:.*&)?id=(?P<id>\d+)",
        rf"/(?:pages|people)/(?:{_N}/){{1,3}}?(?P<id>\d{{6,}})",
        rf"/(?:p/|pages/category/{_N}/)?(?:{_N}-)?(?P<id>\d{{8,}}){_END}",
        rf"/groups/(?P<group>{_N})",
        rf"/(?:help|policies|search|marketplace|hashtag|business){_END}",
        rf"/(?:pg/)?(?!(?:share|sharer|watch|reels?|events|photos?|videos?|stories|media|notes|p"
        rf"|pages|people|login|plugins|{_N}\.php){_END})(?P<name>{_N})",
    ),
    "instagram.com": (
        rf"/explore{_END}",
        rf"/(?:stories/|_u/)?(?!(?:p|reels?|tv|share|stories|highlights){_END})(?P<name>{_N})",
    ),
    "x.com twitter.com": (
        rf"/(?:search|hashtag|explore|home){_END}",
        rf"/(?!(?:i|intent|share){_END})@?(?P<name>{_N})",
    ),
    "youtube.com youtu.be": (
        rf"/@(?P<name>{_N})",
        rf"/channel/(?P<id>{_N})",
        rf"/user/(?P<user>{_N})",
        rf"/c/(?P<custom>{_N})",
        rf"/results{_END}",
    ),
    "tiktok.com": (rf"/@(?P<name>{_N})", rf"/(?:discover|tag|search){_END}"),
    "threads.com threads.net": (rf"/@(?P<name>{_N})",),
    "medium.com": (rf"/(?!p/)(?P<name>{_N})",),
    "bsky.app": (rf"/profile/(?P<id>did:{_N})", rf"/profile/(?P<name>{_N})"),
    "linkedin.com": (
        rf"/company/(?P<id>\d+){_END}",
        rf"/(?:company|school|showcase|in)/(?P<name>{_N})",
        r"/posts/(?P<name>[^/?_]+)_",
    ),
    "pinterest.*": (rf"/(?!pin/)(?P<name>{_N})",),
    "reddit.com": (rf"/(?P<name>r/{_N})", rf"/u(?:ser)?/(?P<name>{_N})"),
    "vk.com vk.ru": (r"/(?:wall-?|club|public|id)(?P<id>\d+)", rf"/(?P<name>{_N})"),
    "tripadvisor.*": (r"/[^?]*-d(?P<id>\d+)", r"/(?:Restaurants|Hotels|Attractions|Tourism|Show)"),
    "yelp.*": (rf"/(?:biz|biz_photos|menu|map|questions)/(?P<name>{_N})", "/(?:search|c/|nearme)"),
    "yell.com": (rf"/biz/(?P<name>{_N})", "/(?:s|l|ucs)/"),
    "trustpilot.com": (rf"/review/(?:www\.)?(?P<name>{_N})", "/categories"),
    "foursquare.com": (rf"/v/(?:{_N}/)?(?P<id>[0-9a-f]{{24}})",),
    "booking.com": (
        r"/(?:reviews/\w+/hotel|hotel/\w+)/(?P<name>[^/?.]+)",
        "/(?:city|region|search)",
    ),
    "airbnb.*": (r"/rooms/(?:plus/)?(?P<id>\d+)", "/s/"),
    "opentable.*": (r"/rest\w+/profile/(?P<id>\d+)", rf"/(?:r/)?(?P<name>{_N})(?:\?|$)"),
    "thefork.*": (rf"/rest\w+/{_N}-r(?P<id>\d+)",),
    "tabelog.com": (r"/[^?]*/(?P<id>\d{7,})",),
    "dianping.com": (rf"/shop/(?P<id>{_N})",),
    "deliveroo.*": (rf"/(?:\w\w/)?menu/{_N}/{_N}/(?P<name>{_N})",),
    "ubereats.com": (rf"/(?:[\w-]+/)?store/{_N}/(?P<id>{_N})",),
    "etsy.com": (rf"/(?:[\w-]+/)?shop/(?P<name>{_N})",),
    "eventbrite.*": (rf"/o/(?:{_N}-)?(?P<id>\d+)",),
    "wikipedia.org wikivoyage.org": (
        r"/.*[?&]curid=(?P<id>\d+)",
        r"/(?:wiki/|zh-\w+/)(?P<article>[^?]+)",
        r"/.*[?&]title=(?P<article>[^&]+)",
    ),
    "wikidata.org": (r"/(?:wiki|entity)/(?P<id>Q\d+)",),
    "openstreetmap.org": (r"/(?P<id>(?:node|way|relation)/\d+)",),
}
_MAPS = (
    r".*[?&](?:cid|ludocid)=(?P<id>\d+)",
    r".*0x[0-9a-f]{1,16}(?::|%3A)0x(?P<hex>[0-9a-f]{1,16})",
    r".*place_id(?:[:=]|%3A)(?P<place>[\w-]+)",
)
_ON_MAPS = re.compile(r"maps\.google\.|google\.[a-z.]+/maps")
# On these hosts the first part of the path is the account.
_FIRST_PART = frozenset((
    "linktr.ee", "beacons.ai", "bio.site", "lnk.bio", "about.me", "taplink.cc", "github.com",
    "gitlab.com", "patreon.com", "ko-fi.com", "soundcloud.com", "twitch.tv", "meetup.com", "t.me",
    "calendly.com", "note.com", "ameblo.jp", "blog.naver.com", "cafe.naver.com",
    "smartstore.naver.com", "peraichi.com",
))  # fmt: skip
_FIRST_PART_FORMS = (
    rf"/.*[?&]blogId=(?P<name>{_N})",
    rf"/(?:s/)?@?(?!{_N}\.(?:naver|nhn|php))(?P<name>{_N})",
)
_DOCUMENT = re.compile(r"(?:docs|drive)\.google\.com(?:.*/d/(?:e/)?([\w-]+))?")
_BY_DOMAIN = {domain: names for names in _PLATFORMS for domain in names.split()}
_ENDING = re.compile(r"(?:com?\.)?[a-z]{2}|com")


class Site(NamedTuple):
    domain: str | None
    """What the page counts for: its registrable domain, or on a site builder the customer's."""
    host: str | None = None
    """None when a redirect link hides the page."""
    platform: str | None = None
    """Set where the domain's pages belong to accounts."""
    key: str | None = None
    """The sort of `account`, such as an id or a name. None if the address does not tell it."""
    account: str | None = None

    def may_hide(self, other: "Site") -> bool:
        """Whether this page, whose address is hidden, could be on the other site."""
        if self.domain is None or (self.platform and self.platform == other.platform):
            return True
        if other.platform == "maps" and self.domain.startswith("google."):
            return True
        return f".{other.host}".endswith(f".{self.domain}")

    def is_on(self, own: "Site") -> bool | None:
        """Say whether this page is on `own`, the site of a known page. None is unknown."""
        if not own.platform and self.domain == own.domain:
            return True
        if self.host is None:
            return None if self.may_hide(own) else False
        if not own.platform or self.platform != own.platform:
            return False
        if self.key and self.key == own.key:
            return self.account == own.account
        # One account has both a name and an id, and neither address tells the other.
        return False if {self.key, own.key} & {"none", "group"} else None


def site_of(page: str | None, domain: str | None, title: str | None = None) -> Site:
    """Take a source's page and domain as any release archived them."""
    if domain is None or (page and hides_target(page)):
        return Site(None)
    if page is None:
        named = (title or "").strip().lower()
        site = _of_host(named if re.fullmatch(r"[\w.-]+", named) else domain, domain)
        return site._replace(host=None)
    page = page.partition("#")[0]
    site = _of_host(re.split("[/?:]", page, maxsplit=1)[0] or domain, domain)
    if site.platform:
        return _with_account(site, page)
    if domain.startswith(("google.", "sites.google.")):
        return _on_google(site, page)
    return site


@lru_cache(maxsize=1 << 16)
def _of_host(host: str, domain: str) -> Site:
    """Cached, so that the many pages of one host share a record."""
    if _BUILDER.fullmatch(domain) and host.endswith(f".{domain}"):
        customer = host.removesuffix(f".{domain}").removesuffix(".files").rpartition(".")[2]
        if not _BUILDERS_OWN.fullmatch(customer):
            return Site(f"{customer}.{domain}", host)
    label, _, ending = domain.partition(".")
    if platform := _BY_DOMAIN.get(domain) or (
        _ENDING.fullmatch(ending) and _BY_DOMAIN.get(f"{label}.*")
    ):
        return Site(domain, host, platform)
    shared = host.removeprefix("m.")
    return Site(domain, host, shared if shared in _FIRST_PART else None)


def _on_google(site: Site, page: str) -> Site:
    if built := _BY_PATH.match(re.sub(r"/u/\d+(?=/)", "", page)):
        return site._replace(domain=built[0].lower())
    if _ON_MAPS.match(page):
        return _with_account(site._replace(platform="maps"), page)
    if document := _DOCUMENT.match(page):
        return site._replace(platform="documents", key=document[1] and "id", account=document[1])
    return site


def _with_account(site: Site, page: str) -> Site:
    assert site.host and site.platform
    path = page.removeprefix(site.host)[:2000]
    if not path and site.platform != "maps":
        return site._replace(key="none")
    if site.domain in ("youtu.be", "fb.watch"):  # short links
        return site
    found = next(filter(None, (form.match(path) for form in _forms(site.platform))), None)
    if found is None:
        return site
    key = found.lastgroup
    if key is None:
        return site._replace(key="none")
    account = found[key]
    if key == "hex":
        key, account = "id", str(int(account, 16))
    elif site.platform.startswith("facebook"):
        account = account.replace(".", "")  # Facebook ignores them in a name
    elif key == "article":
        account = f"{site.host.partition('.')[0]}.{site.domain}/{re.sub('[ +]', '_', account)}"
    return site._replace(key=key, account=account if key in ("id", "place") else account.lower())


@cache
def _forms(platform: str) -> list[re.Pattern[str]]:
    forms = _MAPS if platform == "maps" else _PLATFORMS.get(platform, _FIRST_PART_FORMS)
    return [re.compile(form, re.IGNORECASE) for form in forms]
