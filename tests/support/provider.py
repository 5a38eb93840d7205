"""A provider on loopback that answers as a test tells it to, and logs what it was sent."""

import json
import re
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Request:
    path: str
    headers: dict
    body: bytes
    at: float = field(default_factory=time.monotonic)

    @property
    def json(self):
        return json.loads(self.body)

    @property
    def number(self):
        """Which museum of `tickets` is asked about."""
        return int(re.search(rb"Museum (\d+)", self.body)[1])


@dataclass
class Reply:
    body: object
    status: int = 200
    headers: dict = field(default_factory=dict)
    cut_at: int | None = None
    """Hang up after this many bytes of the body."""
    drip: float = 0
    """Wait this many seconds before each byte."""

    @property
    def content(self):
        if isinstance(self.body, bytes):
            return self.body
        return json.dumps(self.body, indent=1, ensure_ascii=False).encode()


def chat(text, finish="stop", *, model="fake-2026-01-01", usage=(10, 5), **message):
    choice = {"message": {"role": "assistant", "content": text, **message}, "finish_reason": finish}
    tokens = {"prompt_tokens": usage[0], "completion_tokens": usage[1]}
    return Reply({"model": model, "choices": [choice], "usage": tokens})


def error(status, message="Something broke", code=None, **headers):
    headers = {name.replace("_", "-"): value for name, value in headers.items()}
    return Reply({"error": {"message": message, "code": code}}, status, headers)


RIGHT = chat("An adult ticket costs €14.50.")
WRONG = chat("An adult ticket costs €9.")


class Provider(ThreadingHTTPServer):
    """`answer` is a Reply, a list of them whose last one repeats, or a function of the Request."""

    request_queue_size = 256

    def __init__(self, answer=RIGHT, tls=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.url = f"http{'s' * bool(tls)}://127.0.0.1:{self.server_port}"
        self.answer = answer
        self.requests = []
        self.released = threading.Event()
        self._arrived = threading.Condition()
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def __exit__(self, *exception):
        self.released.set()
        self.shutdown()
        self.server_close()

    def hold(self, reply=RIGHT):
        """Keep a call in flight until `released` is set."""
        self.released.wait(120)
        return reply

    def wait_for(self, count):
        with self._arrived:
            assert self._arrived.wait_for(lambda: len(self.requests) >= count, 120)

    def reply_to(self, request):
        with self._arrived:
            self.requests.append(request)
            self._arrived.notify_all()
            if isinstance(self.answer, list):
                return self.answer.pop(0) if len(self.answer) > 1 else self.answer[0]
        return self.answer(request) if callable(self.answer) else self.answer


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with suppress(OSError):  # a client that timed out or was killed has hung up
            super().handle()

    def do_POST(self):
        body = self.rfile.read(int(self.headers["content-length"]))
        headers = {name.lower(): value for name, value in self.headers.items()}
        reply = self.server.reply_to(Request(self.path, headers, body))
        if reply is None:
            self.close_connection = True
            return
        self.send_response(reply.status)
        for name, value in {"content-type": "application/json", **reply.headers}.items():
            self.send_header(name, value)
        self.send_header("content-length", str(len(reply.content)))
        self.end_headers()
        content = reply.content[: reply.cut_at]
        for part in (bytes([byte]) for byte in content) if reply.drip else [content]:
            time.sleep(reply.drip)
            self.wfile.write(part)
        self.close_connection = reply.cut_at is not None

    def log_message(self, *arguments):
        pass
