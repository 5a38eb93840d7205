"""The proxy that rules on each request, records it, and sends on those that may pass."""

import asyncio
import logging
import ssl
from collections.abc import Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from typing import Any

import aiohttp
from aiohttp import WSMsgType, web
from yarl import URL

from answerprobe.calling.network import proxy_for
from answerprobe.shopping.checkout.gate.contract import WEBSOCKET, Crossing, Reason, StopGate
from answerprobe.shopping.checkout.gate.listener import ProxyListener
from answerprobe.shopping.checkout.gate.ruling import GateDecision, is_named, rule
from answerprobe.shopping.checkout.gate.spelling import MAX_BODY_BYTES

_WHY: dict[Reason, str] = {
    "ordering": "it would place an order",
    "not_allowed": "the contract does not allow it",
    "host": "the contract does not name its host",
    "unreadable": "what it says cannot be read",
}
_MARK = "X-Stop-Gate"
_LONGEST_HEADER = 2**18
_CONNECT_SECONDS = 30
_THIS_HOP = (
    *("connection", "keep-alive", "proxy-", "transfer-encoding", "trailer", "expect", "alt-svc"),
    *("sec-websocket-", _MARK.lower()),
)
# A browser that drops a connection is no news, and the gate's own log has the rest.
_QUIET = logging.Logger(__name__, logging.CRITICAL)


class Proxy:
    def __init__(self, rules: StopGate, tls: ssl.SSLContext) -> None:
        self.log: list[Crossing] = []
        self._rules = rules
        self._session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=0, ssl=tls),
            cookie_jar=aiohttp.DummyCookieJar(),
            timeout=aiohttp.ClientTimeout(connect=_CONNECT_SECONDS),
            skip_auto_headers=("Accept", "Accept-Encoding", "Content-Type", "User-Agent"),
            auto_decompress=False,
            max_field_size=_LONGEST_HEADER,
            middlewares=[_no_redirected_handshake],
        )
        self._server = web.Server(
            self._handle,
            handler_cancellation=True,
            auto_decompress=False,
            access_log=None,
            logger=_QUIET,
            max_line_size=_LONGEST_HEADER,
            max_field_size=_LONGEST_HEADER,
        )
        self.listener = ProxyListener(
            self._server, lambda: self._record("SOCKS", "", GateDecision("unreadable"))
        )

    async def serve(self) -> None:
        async with self._session:
            try:
                await self.listener.keep_open()
            finally:
                self._server.pre_shutdown()
                await self._server.shutdown(0.01)

    async def _handle(self, request: web.BaseRequest) -> web.StreamResponse:
        target = request.raw_path
        if target.startswith("/"):
            target = f"{request.scheme}://{request.host}{target}"
        url, headers, body = URL(target, encoded=True), _passed_on(request.headers), b""
        # Nothing leaves before the whole body has been read.
        while len(body) <= MAX_BODY_BYTES and (more := await request.content.readany()):
            body += more
        upgrades = request.method == "GET" and "Upgrade" in request.headers
        # Whatever a page asks for has an Accept header. Chromium's calls to its maker have none.
        if not (is_named(self._rules, url) or upgrades or "Accept" in request.headers):
            return web.Response(status=403)
        ruling = rule(self._rules, request.method, target, body, headers)
        note = self._record(request.method, target, ruling)
        if ruling.blocked:
            text = f"The stop gate blocked this request: {_WHY[ruling.blocked]}."
            return web.Response(status=403, text=text, headers={_MARK: "blocked"})
        response = web.StreamResponse()
        try:
            if upgrades:
                return await self._relay(request, url, note)
            await self._forward(request, url, body, response, note)
        except (aiohttp.ClientError, OSError) as error:
            if request.transport is None or request.transport.is_closing():
                return response  # the browser has moved on, which is no fault of the shop
            note(failure=(failure := _failure(error, url)))
            if not response.prepared:
                text = f"The stop gate got no answer: {failure}."
                return web.Response(status=502, text=text, headers={_MARK: "failed"})
            request.transport.abort()
        return response

    async def _forward(
        self,
        request: web.BaseRequest,
        url: URL,
        body: bytes,
        response: web.StreamResponse,
        note: "_Note",
    ) -> None:
        async with self._session.request(
            request.method,
            url,
            headers=_passed_on(request.headers),
            data=body or None,
            allow_redirects=False,  # the browser follows them, so each hop is ruled on
            proxy=_onward_proxy(url),
        ) as answer:
            note(status=answer.status)
            response.set_status(answer.status)
            response.headers.extend(_passed_on(answer.headers))
            await response.prepare(request)
            async for chunk in answer.content.iter_any():
                await response.write(chunk)

    async def _relay(self, request: web.BaseRequest, url: URL, note: "_Note") -> web.StreamResponse:
        offered = request.headers.get("Sec-WebSocket-Protocol", "").replace(",", " ").split()
        try:
            shop = await self._session.ws_connect(
                url,
                headers=_passed_on(request.headers),
                protocols=offered,
                proxy=_onward_proxy(url),
            )
        except aiohttp.WSServerHandshakeError as refusal:
            note(status=refusal.status)
            return web.Response(status=refusal.status)
        note(status=101)
        page = web.WebSocketResponse(protocols=[shop.protocol] if shop.protocol else [])

        async def to_page() -> None:
            with suppress(ConnectionError):
                async for message in shop:
                    if message.type in (WSMsgType.TEXT, WSMsgType.BINARY):
                        await page.send_frame(_bytes(message.data), message.type)
                await page.close(code=shop.close_code or aiohttp.WSCloseCode.OK)

        async with shop:
            await page.prepare(request)
            answers = asyncio.create_task(to_page())
            try:
                async for message in page:
                    data = _bytes(message.data) if message.type != WSMsgType.ERROR else b"\0"
                    ruling = rule(self._rules, WEBSOCKET, str(url), data)
                    self._record(WEBSOCKET, str(url), ruling)
                    if not ruling.blocked:
                        await shop.send_frame(data, message.type)
            finally:
                answers.cancel()
        return page

    def _record(self, method: str, url: str, ruling: GateDecision) -> "_Note":
        self.log.append(
            Crossing(
                at=datetime.now(UTC),
                method=method,
                url=url.encode(errors="replace").decode(),
                blocked=ruling.blocked,
                orders=ruling.orders,
                needs=ruling.needs,
            )
        )
        return _Note(self.log, len(self.log) - 1)


class _Note:
    """Completes a crossing, which is logged before its request leaves."""

    def __init__(self, log: list[Crossing], place: int) -> None:
        self._log, self._place = log, place

    def __call__(self, **outcome: Any) -> None:
        self._log[self._place] = self._log[self._place].model_copy(update=outcome)


@contextmanager
def running_proxy(rules: StopGate, tls: ssl.SSLContext) -> Iterator[Proxy]:
    """Serve in a thread, since the browser is driven by blocking calls."""
    started: Future[Proxy] = Future()
    stop: Future[None] = Future()

    async def serve() -> None:
        try:
            proxy = Proxy(rules, tls)
        except Exception as error:
            started.set_exception(error)
            return
        serving = asyncio.create_task(proxy.serve())
        started.set_result(proxy)
        await asyncio.wrap_future(stop)
        serving.cancel()
        await asyncio.wait([serving])

    def run() -> None:
        # Windows' default loop cannot wait for a socket without reading from it.
        with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
            runner.run(serve())

    with ThreadPoolExecutor(1, "stop-gate") as thread:
        thread.submit(run)
        try:
            yield started.result()
        finally:
            stop.set_result(None)


async def _no_redirected_handshake(
    request: aiohttp.ClientRequest, send: aiohttp.ClientHandlerType
) -> aiohttp.ClientResponse:
    """aiohttp would follow one, to an address that was never ruled on. No browser does."""
    answer = await send(request)
    if "Upgrade" in request.headers and answer.status != 101:
        answer.close()
        raise aiohttp.WSServerHandshakeError(answer.request_info, (), status=answer.status)
    return answer


def _passed_on(headers: Mapping[str, str]) -> list[tuple[str, str]]:
    return [
        (name, value)
        for name, value in headers.items()
        if not name.lower().startswith(_THIS_HOP) and name.lower() not in ("host", "upgrade")
    ]


def _onward_proxy(url: URL) -> str | None:
    """Return the machine's own proxy, which a browser too would skip for a local shop."""
    if url.host in ("localhost", "127.0.0.1", "::1"):
        return None
    return proxy_for(url.scheme, url.raw_authority)


def _failure(error: Exception, url: URL) -> str:
    host = url.host_port_subcomponent
    if isinstance(error, aiohttp.ClientConnectorCertificateError):
        why = getattr(error.certificate_error, "verify_message", "it is not valid")
        return f"the certificate of {host} is not trusted ({why})"
    if isinstance(error, aiohttp.ClientConnectorError | TimeoutError):
        return f"could not connect to {host}"
    return f"the connection to {host} broke ({type(error).__name__})"


def _bytes(data: str | bytes) -> bytes:
    return data.encode() if isinstance(data, str) else data
