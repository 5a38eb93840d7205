"""Send a request and keep what comes back, even when it breaks off."""

import os
import ssl
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Self
from urllib.request import getproxies, proxy_bypass

import aiohttp
import httpx
from yarl import URL

from answerprobe.errors import InputError
from answerprobe.providers.replies import Breakdown

MAX_RESPONSE_MEGABYTES = 32
MAX_HEADER_KILOBYTES = 256
"""Gateways send cookies and traces that are longer than aiohttp's own 8 KB."""
_SET_BY_AIOHTTP = ("host", "content-length", "accept-encoding", "connection")


@dataclass
class Recording:
    """One exchange, filled in as it goes, so that a time-out leaves what had arrived."""

    request: httpx.Request
    status: int | None = None
    headers: dict[str, str] = field(default_factory=dict)
    body: bytearray = field(default_factory=bytearray)
    breakdown: Breakdown | None = None


class Network:
    """One connection pool for a run. It follows no redirect, retries nothing, keeps no cookie."""

    def __init__(self, tls: ssl.SSLContext) -> None:
        self._session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=0, ssl=tls),
            cookie_jar=aiohttp.DummyCookieJar(),
            timeout=aiohttp.ClientTimeout(),  # the caller limits the whole attempt
            max_line_size=MAX_HEADER_KILOBYTES * 1000,
            max_field_size=MAX_HEADER_KILOBYTES * 1000,
        )
        self._proxy = cache(proxy_for)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self._session.close()

    async def send(self, recording: Recording) -> None:
        try:
            await self._exchange(recording)
        except (aiohttp.ClientConnectorError, aiohttp.InvalidURL) as error:
            cause = getattr(error, "os_error", "its address or the proxy's is not valid")
            message = f"could not connect to {recording.request.url.netloc.decode()}: {cause}"
            recording.breakdown = Breakdown(kind="unreachable", message=message)
        except aiohttp.ClientHttpProxyError as error:
            # The error's own text holds the proxy's address, password included.
            message = f"the proxy answered HTTP {error.status}"
            recording.breakdown = Breakdown(kind="unreachable", message=message)
        except aiohttp.ClientResponseError as error:
            if "Got more than" in error.message or "Too many headers" in error.message:
                message = f"too many headers came, or one over {MAX_HEADER_KILOBYTES} KB"
                recording.breakdown = Breakdown(kind="too_large", message=message)
            else:
                recording.breakdown = Breakdown(kind="connection", message="the reply is not HTTP")
        except (aiohttp.ClientError, OSError) as error:
            message = f"the connection broke ({type(error).__name__})"
            recording.breakdown = Breakdown(kind="connection", message=message)

    async def _exchange(self, recording: Recording) -> None:
        request = recording.request
        async with self._session.post(
            URL(str(request.url), encoded=True),
            headers={k: v for k, v in request.headers.items() if k not in _SET_BY_AIOHTTP},
            data=request.content,
            allow_redirects=False,
            proxy=self._proxy(request.url.scheme, request.url.netloc.decode()),
        ) as response:
            recording.status = response.status
            recording.headers = {name.lower(): value for name, value in response.headers.items()}
            async for chunk in response.content.iter_any():
                recording.body += chunk
                if len(recording.body) > MAX_RESPONSE_MEGABYTES * 10**6:
                    message = f"the response is over the limit of {MAX_RESPONSE_MEGABYTES} MB"
                    recording.breakdown = Breakdown(kind="too_large", message=message)
                    return


def tls_context(extra_ca: Path | None = None) -> ssl.SSLContext:
    """Trust what SSL_CERT_FILE or SSL_CERT_DIR names, else certifi, and the other usual bundles."""
    variable = "SSL_CERT_FILE"
    try:
        context = httpx.create_ssl_context()
        for variable in ("REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE"):
            if bundle := os.environ.get(variable):
                context.load_verify_locations(bundle)
    except OSError as error:
        raise InputError(f"{variable} names no readable certificates: {error}") from None
    try:
        if extra_ca:
            context.load_verify_locations(extra_ca)
    except OSError:
        raise InputError(f"{extra_ca} is no readable file of PEM certificates.") from None
    return context


def proxy_for(scheme: str, host: str) -> str | None:
    proxies = getproxies()
    proxy = None if proxy_bypass(host) else proxies.get(scheme) or proxies.get("all")
    return f"http://{proxy}" if proxy and "://" not in proxy else proxy
