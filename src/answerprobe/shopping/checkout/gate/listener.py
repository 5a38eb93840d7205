"""One port that takes HTTP and HTTPS, whether or not the browser knows that it is a proxy."""

import asyncio
import socket
import ssl
from base64 import b64encode
from collections.abc import Callable
from contextlib import suppress
from hashlib import sha256

import trustme
from cryptography import x509
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

_PAUSE_SECONDS = 0.05
_TLS = b"\x16"
_SOCKS = (b"\x04", b"\x05")


class ProxyListener:
    """Hands each connection to `serve` as plain HTTP."""

    def __init__(
        self, serve: Callable[[], asyncio.Protocol], refused: Callable[[], object]
    ) -> None:
        self._serve, self._refused = serve, refused
        certificate = trustme.CA().issue_cert("stop-gate.invalid")
        self._tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        certificate.configure_cert(self._tls)
        key = x509.load_pem_x509_certificate(certificate.cert_chain_pems[0].bytes()).public_key()
        public = key.public_bytes(Encoding.DER, PublicFormat.SubjectPublicKeyInfo)
        self.fingerprint = b64encode(sha256(public).digest()).decode()
        """Names the throw-away key, which Chromium is told to accept for any host."""
        self._socket = socket.create_server(("127.0.0.1", 0))
        self._socket.setblocking(False)
        self.address = f"127.0.0.1:{self._socket.getsockname()[1]}"

    async def keep_open(self) -> None:
        with self._socket:
            async with asyncio.TaskGroup() as greetings:
                while True:
                    with suppress(ConnectionError):
                        client, _ = await asyncio.get_running_loop().sock_accept(self._socket)
                        greetings.create_task(self._greet(client))

    async def _greet(self, client: socket.socket) -> None:
        loop = asyncio.get_running_loop()
        client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        head = b""
        try:
            # The tunnel's target is ignored: each request in it is judged and sent by its Host.
            while (start := await _peek(client)).startswith(b"CONNECT "):
                head = b""
                while not head.endswith(b"\r\n\r\n") and (more := await loop.sock_recv(client, 1)):
                    head += more
                await loop.sock_sendall(client, b"HTTP/1.1 200 OK\r\n\r\n")
            if start.startswith(_TLS) and b"Proxy-Connection: close" in head:
                # Playwright's own client hangs up if the answer is there before it looks for
                # one. Chromium keeps its tunnels alive, so no page waits for this.
                await asyncio.sleep(_PAUSE_SECONDS)
            if start.startswith(_SOCKS):
                self._refused()
            elif start:
                # From here on the transport closes the socket.
                owned, tls = socket.socket(fileno=client.detach()), start.startswith(_TLS)
                await loop.connect_accepted_socket(
                    self._serve, owned, ssl=self._tls if tls else None
                )
        except OSError:
            pass  # a browser opens connections ahead of need, and drops them
        finally:
            client.close()


async def _peek(client: socket.socket) -> bytes:
    loop, readable = asyncio.get_running_loop(), asyncio.Event()
    loop.add_reader(client, readable.set)
    try:
        await readable.wait()
    finally:
        loop.remove_reader(client)
    return client.recv(8, socket.MSG_PEEK)
