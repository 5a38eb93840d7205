"""What the speed benchmarks share: a provider on loopback, a study, and a command's cost."""

import asyncio
import json
import os
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import dataclass
from multiprocessing import Process
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import tomli_w
from aiohttp import web

ANSWERPROBE = [sys.executable, "-m", "answerprobe"]
ANSWER = (
    "An adult ticket to the museum costs **€14.50**, and children pay €6. It is open Tuesday to "
    "Sunday from 10 am to 6 pm and closed on Mondays. The building dates from 1912. Prices can "
    "change, so check the museum's website before you go."
)


def question(number):
    return f"How much is an adult ticket to Museum {number}?"


@dataclass
class Cost:
    cpu: float
    elapsed: float
    megabytes: float
    ended: float


def cost_of(*arguments, **options):
    """Run a command to its end. CPU and memory include its child processes."""
    started = time.time()
    running = subprocess.Popen(list(map(str, arguments)), stdout=subprocess.DEVNULL, **options)
    _, status, usage = os.wait4(running.pid, 0)
    running.returncode, ended = status, time.time()
    if status:
        sys.exit(f"{arguments} failed")
    return Cost(usage.ru_utime + usage.ru_stime, ended - started, usage.ru_maxrss / 1024, ended)


def write_study(folder, count, assistants):
    """Write a study of `count` museums, each with a question and two facts."""
    values = {"money": ("adult ticket", "14.50 EUR"), "hours": ("hours", "Tu-Su 10:00-18:00")}
    facts = [
        {"id": f"{kind}{n}", "subject": f"Museum {n}", "label": label, "kind": kind}
        | {"value": value, "source": "made up"}
        for n in range(count)
        for kind, (label, value) in values.items()
    ]
    questions = [{"id": f"q{n}", "text": question(n), "facts": [f"money{n}"]} for n in range(count)]
    credits = {"written": {"by": "model", "name": "a benchmark"}, "checked": {"by": "nobody"}}
    files = {
        "facts": {"facts": facts},
        "questions": {"language": "en", **credits, "questions": questions},
        "s": {"name": "s", "questionsets": "questions.toml", "references": "facts.toml"}
        | {"assistants": assistants},
    }
    for name, content in files.items():
        Path(folder, f"{name}.toml").write_text(tomli_w.dumps(content), "utf-8")
    return Path(folder, "s.toml")


@contextmanager
def provider(delay=0.0, padding=0):
    """Serve chat completions from a process of its own, and yield the base URL."""
    with socket.create_server(("127.0.0.1", 0), backlog=1024) as listening:
        server = Process(target=_serve, args=(listening, delay, padding))
        server.start()
        try:
            yield f"http://127.0.0.1:{listening.getsockname()[1]}/v1"
        finally:
            server.kill()


def calls_seen(url):
    """Return how many calls came since this was last asked, and when the first did."""
    with build_opener(ProxyHandler({})).open(url + "/calls") as response:
        return json.load(response)


def _serve(listening, delay, padding):
    times = []

    async def complete(request):
        await request.read()
        times.append(time.time())
        number = len(times)
        await asyncio.sleep(delay)
        message = {"role": "assistant", "content": f"{ANSWER} (Reference {number})"}
        return web.json_response(
            {
                "id": f"call-{number}",
                "object": "chat.completion",
                "created": int(time.time()),
                "model": "stand-in",
                "choices": [{"index": 0, "message": message, "finish_reason": "stop"}],
                "usage": {"prompt_tokens": 20, "completion_tokens": 60, "total_tokens": 80},
                "padding": os.urandom(padding // 2).hex(),
            }
        )

    async def calls(request):
        seen = len(times), min(times, default=None)
        times.clear()
        return web.json_response(seen)

    app = web.Application()
    app.add_routes([web.post("/v1/chat/completions", complete), web.get("/v1/calls", calls)])
    web.run_app(app, sock=listening, print=None, access_log=None)
