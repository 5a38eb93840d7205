"""Request one page as a polite robot: by robots.txt, at each host's pace, and within limits."""

import asyncio
import re
import ssl
import time
import zlib
from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime
from importlib.metadata import version
from typing import Self
from urllib.parse import urldefrag, urljoin

import aiohttp
from protego import Protego
from yarl import URL

from answerprobe.archive import sha256
from answerprobe.questions.sources.addresses import REFUSAL, public_socket
from answerprobe.questions.sources.text import refresh_target
from answerprobe.questions.sources.tokens import without_tokens
from answerprobe.questions.state.pages import Fault, Hop, Page, address_of, is_gemini_link

NAME = "answerprobe"
AGENT = f"{NAME}/{version(NAME)} (checks pages that AI assistants cite)"
MOST_BYTES = 20 * 10**6
MOST_REDIRECTS = 10

_ROBOTS_BYTES = 512 * 1024
"""RFC 9309 asks that at least 500 KiB be read."""
_LONGEST_PAUSE = 60
_LONGEST_RETRY = 7 * 86_400
"""Or one faulty header would bar a host for good."""
_MOST_SETBACKS = 3
_REDIRECTS = (301, 302, 303, 307, 308)
_MAY_REFRESH = re.compile(rb"http-equiv\W{1,9}refresh", re.IGNORECASE)
_KEPT_HEADERS = ("content-type", "date", "last-modified", "cf-mitigated")
_ACCEPT = "text/html,application/xhtml+xml,application/pdf,text/plain;q=0.9,*/*;q=0.5"


class HostLeftError(Exception):
    """The host asked to be left alone, or keeps timing out. Its pages wait for another run."""


class _FaultError(Exception):
    def __init__(self, fault: Fault) -> None:
        self.fault = fault


@dataclass
class _Response:
    status: int
    headers: dict[str, str]
    location: str | None
    body: bytes


@dataclass
class _Host:
    turn: asyncio.Lock = field(default_factory=asyncio.Lock)
    started: float = float("-inf")
    crawl_delay: float = 0
    paused_until: float = 0
    retry_at: datetime | None = None
    """The end of a pause that it asked for, until an entry has that."""
    setbacks: int = 0
    """Rate limits and time-outs in a row."""


def host_of(address: str) -> str:
    """Return the server that is paced: its name, with the port unless that is the usual one."""
    with suppress(ValueError):
        return (URL(address).host_port_subcomponent or "").removeprefix("www.")
    return address


class Client:
    """It uses no proxy, since it could not tell then which address is connected to."""

    def __init__(
        self, tls: ssl.SSLContext, *, allow_private: bool, delay: float, timeout: float
    ) -> None:
        factory = None if allow_private else public_socket
        self._session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(
                limit=0, ssl=tls, socket_factory=factory, keepalive_timeout=3
            ),
            cookie_jar=aiohttp.DummyCookieJar(),
            headers={"User-Agent": AGENT, "Accept": _ACCEPT, "Accept-Encoding": "gzip"},
            timeout=aiohttp.ClientTimeout(total=timeout),
            auto_decompress=False,
            max_field_size=65_536,
        )
        self._delay = delay
        self._hosts: dict[str, _Host] = defaultdict(_Host)
        self._robots: dict[str, asyncio.Task[Protego | Fault]] = {}

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        for task in self._robots.values():
            task.cancel()
        await asyncio.gather(*self._robots.values(), return_exceptions=True)
        await self._session.close()

    def keep_pauses(self, pauses: Mapping[str, datetime]) -> None:
        """Leave the host of each address alone until its time."""
        for address, until in pauses.items():
            host, left = self._hosts[host_of(address)], until.timestamp() - time.time()
            host.paused_until = max(host.paused_until, time.monotonic() + left)

    async def fetch(self, address: str) -> tuple[Page, dict[str, bytes]]:
        """Return the entry of one try, and its blobs by hash. It may raise HostLeftError."""
        hops: list[Hop] = []
        response, fault = None, None
        try:
            response = await self._follow(address, hops, is_page=True)
        except _FaultError as error:
            fault = error.fault
        except HostLeftError:
            if not self._hosts[host_of(hops[-1].url)].retry_at:
                raise
            fault = "paused"  # asked for in reply to robots.txt, which has no entry
        host = self._hosts[host_of(hops[-1].url)]
        retry_at, host.retry_at = host.retry_at, None
        shown = [Hop(url=without_tokens(hop.url, address), status=hop.status) for hop in hops]
        targets = "\n".join(hop.url for hop in hops[1:]).encode() if shown != hops else None
        page = Page(
            url=address,
            fetched_at=datetime.now(UTC),
            hops=tuple(shown),
            targets=sha256(targets) if targets else None,
            retry_at=retry_at,
            headers=response.headers if response else None,
            body=sha256(response.body) if response else None,
            fault=fault,
        )
        blobs = (response.body if response else None, targets)
        return page, {sha256(each): each for each in blobs if each is not None}

    async def _follow(self, address: str, hops: list[Hop], *, is_page: bool) -> _Response:
        url = address
        while len(hops) <= MOST_REDIRECTS:
            hops.append(Hop(url=url))
            if is_gemini_link(url) and not is_gemini_link(address):
                raise _FaultError("terms")
            if is_page:
                await self._require_leave(urldefrag(url).url)
            response = await self._paced(url, is_page=is_page)
            hops[-1] = Hop(url=url, status=response.status)
            location = response.location
            if location is None and is_page:
                location = await _refresh(url, response)
            if location is None:
                return response
            if (target := _target(url, location)) is None:
                break
            url = target
        raise _FaultError("redirects")

    async def _require_leave(self, url: str) -> None:
        try:
            origin, sent = str(URL(url).origin()), str(URL(url))
        except ValueError:
            raise _FaultError("no_host") from None
        if origin not in self._robots:
            self._robots[origin] = asyncio.create_task(self._read_robots(origin))
        rules = await asyncio.shield(self._robots[origin])
        if isinstance(rules, str):
            raise _FaultError(rules)
        if not rules.can_fetch(sent, NAME):
            raise _FaultError("robots")
        if (crawl_delay := rules.crawl_delay(NAME) or 0) > _LONGEST_PAUSE:
            raise _FaultError("crawl_delay")
        self._hosts[host_of(url)].crawl_delay = crawl_delay

    async def _read_robots(self, origin: str) -> Protego | Fault:
        """By RFC 9309, a missing file allows all, and one that cannot be reached allows nothing."""
        try:
            response = await self._follow(f"{origin}/robots.txt", [], is_page=False)
        except _FaultError as error:
            return Protego.parse("") if error.fault == "redirects" else error.fault
        if response.status == 429:
            raise HostLeftError
        if response.status >= 500:
            return "no_robots"
        text = response.body.decode("utf-8-sig", "replace") if response.status < 300 else ""
        return Protego.parse(text)

    async def _paced(self, url: str, *, is_page: bool) -> _Response:
        host = self._hosts[host_of(url)]
        async with host.turn:
            now = time.monotonic()
            asked = max(host.paused_until, host.started + host.crawl_delay) - now
            if host.setbacks >= _MOST_SETBACKS or asked > _LONGEST_PAUSE:
                raise HostLeftError
            await asyncio.sleep(max(0, asked, host.started + self._delay - now))
            host.started = time.monotonic()
            try:
                return await self._request(url, host, is_page=is_page)
            except (aiohttp.ClientError, OSError, ValueError, zlib.error) as error:
                host.setbacks += isinstance(error, TimeoutError)
                raise _FaultError(_fault_of(error)) from None

    async def _request(self, url: str, host: _Host, *, is_page: bool) -> _Response:
        async with self._session.get(url, allow_redirects=False) as response:
            status, headers = response.status, response.headers
            if status in (429, 503):
                asked = min(_seconds(headers.get("retry-after", "")) or 0, _LONGEST_RETRY)
                host.paused_until = time.monotonic() + (asked or 5 * self._delay)
                if asked > 0:
                    host.retry_at = datetime.now(UTC) + timedelta(seconds=asked)
            location = headers.get("location") if status in _REDIRECTS else None
            limit = MOST_BYTES if is_page else _ROBOTS_BYTES
            body = await _body(response, limit) if location is None else b""
            host.setbacks = host.setbacks + 1 if status == 429 else 0
            if is_page and len(body) > limit:
                raise _FaultError("too_large")
            kept = {name: _storable(headers[name]) for name in _KEPT_HEADERS if name in headers}
            return _Response(status, kept, location and _storable(location), body)


async def _body(response: aiohttp.ClientResponse, limit: int) -> bytes:
    """Stop just past `limit` bytes, counted after decompression."""
    encoding = response.headers.get("content-encoding", "").lower()
    if encoding in ("br", "zstd", "compress"):
        raise _FaultError("encoding")  # it was not asked for
    is_packed = encoding in ("gzip", "x-gzip", "deflate")
    unpacker, body, received = zlib.decompressobj(zlib.MAX_WBITS | 32), bytearray(), 0
    async for chunk in response.content.iter_any():
        received += len(chunk)
        body += unpacker.decompress(chunk, limit + 1 - len(body)) if is_packed else chunk
        if len(body) > limit or unpacker.eof:
            return bytes(body)
    if is_packed and received:
        raise _FaultError("encoding")
    return bytes(body)


async def _refresh(url: str, response: _Response) -> str | None:
    """Return where a page forwards to by a meta tag, unless that is the page itself."""
    if response.status != 200 or not _MAY_REFRESH.search(response.body):
        return None
    kind = response.headers.get("content-type", "")
    with suppress(Exception):  # a broken page forwards nowhere
        location = await asyncio.to_thread(refresh_target, response.body, kind)
        target = location and _target(url, location)
        if target and urldefrag(target).url != urldefrag(url).url:
            return _storable(target)
    return None


def _target(url: str, location: str) -> str | None:
    """The fragment is never sent. It is kept, as it may point into a site of one page."""
    with suppress(ValueError):
        joined, fragment = urldefrag(urljoin(url, location))
        if address := address_of(joined, keep_tags=True):
            return f"{address}#{fragment}" if fragment else address
    return None


def _fault_of(error: Exception) -> Fault:
    if REFUSAL in str(getattr(error, "os_error", "")):
        return "private"
    if isinstance(error, TimeoutError):
        return "timeout"
    if isinstance(error, zlib.error):
        return "encoding"
    if isinstance(error, aiohttp.ClientSSLError):
        return "tls"
    no_host = isinstance(error, aiohttp.ClientConnectorDNSError | ValueError)
    return "no_host" if no_host else "connection"


def _seconds(retry_after: str) -> float | None:
    with suppress(ValueError):
        return float(int(retry_after[:9]))
    with suppress(ValueError, OverflowError):
        return parsedate_to_datetime(retry_after).timestamp() - time.time()
    return None


def _storable(header: str) -> str:
    return header.encode(errors="surrogateescape").decode(errors="replace")[:4000]
