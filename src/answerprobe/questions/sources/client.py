"""Request one page as a polite robot: by robots.txt, at each host's pace, and within limits."""

import asyncio
import ssl
import time
import zlib
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from importlib.metadata import version
from typing import Self
from urllib.parse import urldefrag, urljoin

import aiohttp
from protego import Protego
from yarl import URL

from answerprobe.archive import sha256
from answerprobe.questions.sources.addresses import REFUSAL, public_socket
from answerprobe.questions.state.pages import Fault, Hop, Page, address_of, is_gemini_link

NAME = "answerprobe"
AGENT = f"{NAME}/{version(NAME)} (checks pages that AI assistants cite)"
MOST_BYTES = 20 * 10**6
MOST_REDIRECTS = 10

_ROBOTS_BYTES = 512 * 1024
"""RFC 9309 asks that at least 500 KiB be read."""
_LONGEST_PAUSE = 60
_MOST_SETBACKS = 3
_REDIRECTS = (301, 302, 303, 307, 308)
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

    async def fetch(self, address: str) -> tuple[Page, bytes | None]:
        """Return the entry of one try, with the page's bytes. It may raise HostLeftError."""
        hops: list[Hop] = []
        response, fault = None, None
        try:
            response = await self._follow(address, hops, is_page=True)
        except _FaultError as error:
            fault = error.fault
        page = Page(
            url=address,
            fetched_at=datetime.now(UTC),
            hops=tuple(hops),
            headers=response.headers if response else None,
            body=sha256(response.body) if response else None,
            fault=fault,
        )
        return page, response.body if response else None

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
            if response.location is None:
                return response
            if (target := _target(url, response.location)) is None:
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
        crawl_delay = rules.crawl_delay(NAME) or 0
        if crawl_delay > _LONGEST_PAUSE or not rules.can_fetch(sent, NAME):
            raise _FaultError("robots")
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
                pause = _seconds(headers.get("retry-after", "")) or 5 * self._delay
                host.paused_until = time.monotonic() + pause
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
        raise aiohttp.ClientPayloadError("an encoding that was not asked for")
    is_packed = encoding in ("gzip", "x-gzip", "deflate")
    unpacker, body, received = zlib.decompressobj(zlib.MAX_WBITS | 32), bytearray(), 0
    async for chunk in response.content.iter_any():
        received += len(chunk)
        body += unpacker.decompress(chunk, limit + 1 - len(body)) if is_packed else chunk
        if len(body) > limit or unpacker.eof:
            return bytes(body)
    if is_packed and received:
        raise aiohttp.ClientPayloadError("the compressed body breaks off")
    return bytes(body)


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
