"""Measure `fetch` on pages of 60 KB from 50 hosts on loopback, every fifth of them slow.

    uv run benchmarks/fetching.py [--pages 500 2000] [--kill]

With --kill, the command is killed half way and started again.
"""

import argparse
import asyncio
import json
import os
import socket
import subprocess
import tempfile
import threading
import time
from collections import Counter, defaultdict
from itertools import pairwise
from pathlib import Path

from aiohttp import web
from stand_in import ANSWERPROBE, cost_of, write_study

HOSTS, LINKS_PER_ANSWER = 50, 5
DELAY, SLOW_SECONDS = 1.0, 1.5
STATEMENT = "An adult ticket costs €14.50."
HALL = "shows paintings of the river, and of the people who lived by it."


def serve(seen):
    """Start the hosts, and return their ports. `seen` gets the port, path and time of requests."""

    async def page(request):
        port = request.url.port
        seen.append((port, request.path, time.monotonic()))
        if request.path == "/robots.txt":
            return web.Response(text="User-agent: *\nDisallow: /private\n")
        await asyncio.sleep(SLOW_SECONDS * (ports.index(port) % 5 == 0))
        script = f"<script>{os.urandom(28_000).hex()}</script>"
        rooms = "".join(f"<p>Hall {n} {HALL}</p>" for n in range(40))
        rooms += f"<p>Room {request.path}</p>"
        body = f"<html>{script}<h1>The museum</h1><p>{STATEMENT}</p>{rooms}</html>"
        return web.Response(text=body, content_type="text/html")

    async def run():
        await (runner := web.ServerRunner(web.Server(page, access_log=None))).setup()
        for each in sockets:
            await web.SockSite(runner, each).start()
        await asyncio.Event().wait()

    sockets = [socket.create_server(("127.0.0.1", 0)) for _ in range(HOSTS)]
    ports = [each.getsockname()[1] for each in sockets]
    threading.Thread(target=asyncio.run, args=(run(),), daemon=True).start()
    return ports


def study_citing(folder, urls):
    app = {"id": "a", "access": "manual", "model": "made up", "search": True}
    study = write_study(folder, answers := len(urls) // LINKS_PER_ANSWER, [app])
    shared = {"assistant": "a", "language": "en", "collected_at": "2026-01-02T10:00:00Z"}
    rows = (
        shared | {"question": f"q{n}", "text": STATEMENT, "cited": urls[n::answers]}
        for n in range(answers)
    )
    (file := Path(folder, "rows.jsonl")).write_text("\n".join(map(json.dumps, rows)))
    cost_of(*ANSWERPROBE, "import", study, file, stderr=subprocess.DEVNULL)
    return study


def measure(pages, kill, ports, seen):
    urls = [f"http://127.0.0.1:{ports[n % HOSTS]}/{n}" for n in range(pages)]
    with tempfile.TemporaryDirectory() as folder:
        study = study_citing(folder, urls)
        command = [*ANSWERPROBE, "fetch", study, "--allow-private"]
        seen.clear()
        if kill:
            with subprocess.Popen(command, stderr=subprocess.DEVNULL) as running:
                while len(seen) < pages / 2 and running.poll() is None:
                    time.sleep(0.01)
                running.kill()
        started = time.monotonic()
        cost = cost_of(*command, stderr=subprocess.DEVNULL)
        report = subprocess.check_output([*ANSWERPROBE, "report", study, "--format", "json"])
    found = json.loads(report)["citations"][0]
    print(f"{pages:,} pages: {found['links']['live']:,} live, {found['support']}")
    if kill:
        asked = Counter((port, path) for port, path, _ in seen if path != "/robots.txt")
        twice = Counter(port for (port, _), count in asked.items() if count > 1)
        most = max(twice.values(), default=0)
        return print(f"  requested again: {twice.total()}, and at most {most} of one host")
    times = defaultdict(list)
    for port, _, at in seen:
        times[port].append(at)
    gaps = sorted(b - a for each in times.values() for a, b in pairwise(each))
    # A slow host's robots.txt, and then its pages one after another.
    allowed = DELAY + pages / HOSTS * SLOW_SECONDS
    fetched = seen[-1][2] + SLOW_SECONDS - started
    return print(
        f"  the pacing allows {allowed:.0f} s; the last page came after {fetched:.1f} s "
        f"({fetched / allowed:.2f} ×), and the findings after {cost.elapsed:.1f} s "
        f"({cost.elapsed / allowed:.2f} ×)\n  {cost.cpu:.1f} s of CPU; {cost.megabytes:.0f} MB; "
        f"median gap at a host {gaps[len(gaps) // 2]:.2f} s"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=int, nargs="+", default=[500, 2000])
    parser.add_argument("--kill", action="store_true")
    options, requests = parser.parse_args(), []
    hosts = serve(requests)
    for count in options.pages:
        measure(count, options.kill, hosts, requests)
