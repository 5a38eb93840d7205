"""Run a study against a faulty provider, stop it often, and hold it to the server's log."""

import gzip
import hashlib
import random
import signal
import sqlite3
import sys
import threading
import time
from collections import Counter
from itertools import cycle

from support.archives import payloads, query
from support.forks import forked
from support.provider import Provider, Reply, chat, error
from support.studies import archive_of, assistant, command, table, tickets

ASSISTANTS, CONCURRENCY = "abc", 8
STOPS = ["KILL"] if sys.platform == "win32" else ["KILL", "TERM", "HUP"]


def faults(whole):
    """Each is made from a whole answer, so that every body can be told from every other."""
    return [
        error(429, "Slow down", retry_after_ms="10"),
        error(500),
        error(503, "Overloaded"),
        Reply(b"<html><h1>Bad gateway</h1></html>", 502, {"content-type": "text/html"}),
        Reply(b"<html>Sign in to the network</html>", 200, {"content-type": "text/html"}),
        None,  # the connection is dropped
        Reply(whole.content, cut_at=50),
        Reply(whole.content, drip=0.2),
        Reply(whole.content[:-9]),
        Reply(whole.content.replace("€".encode(), b"\xff\xfe")),
        Reply(
            gzip.compress(whole.content)[:-12] + b"rubbish", headers={"content-encoding": "gzip"}
        ),
    ]


class Faulty:
    """Answers with a fault 30% of the time, and logs each call's slot and whole answer."""

    def __init__(self, seed):
        self._random, self._lock = random.Random(seed), threading.Lock()
        self.calls = []
        self.answers = {}

    def __call__(self, request):
        slot = request.path.split("/")[1], f"q{request.number}"
        with self._lock:
            self.calls.append(slot)
            whole = chat(f"An adult ticket costs €14.50. (Call {len(self.calls)})")
            if self._random.random() < 0.3:
                return self._random.choice(faults(whole))
            self.answers["sha256:" + hashlib.sha256(whole.content).hexdigest()] = slot
        return whole


def count_of(archive, kind):
    try:
        uri = f"{archive.as_uri()}?mode=ro"
        return query(uri, "SELECT count(*) FROM entries WHERE kind = ?", kind)[0][0]
    except sqlite3.OperationalError:
        return 0  # the run has not made the file yet, or is making it


def soak(folder, questions, stops, seed):
    """Return what was counted. An AssertionError names the promise that was broken."""
    chance, server = random.Random(seed), Faulty(seed)
    slots = questions * len(ASSISTANTS)
    with Provider(server) as provider:
        callees = [assistant(provider, id=a, api_base=f"{provider.url}/{a}") for a in ASSISTANTS]
        study = tickets(folder, questions, *callees, concurrency=CONCURRENCY, timeout=2, attempts=9)
        archive, snapshots, stopped, lost = archive_of(study), [], Counter(), 0
        # Answers are scored as they arrive, so every other stop is set off by a verdict.
        moments = sorted(chance.randrange(1, slots // 2) for _ in range(stops))
        for name, kind, moment in zip(cycle(STOPS), cycle(["reading", "verdicts"]), moments):
            moment = max(moment, count_of(archive, kind) + 1)
            unfinished = count_of(archive, "intent") - count_of(archive, "attempt")
            with forked("run", study) as run:
                while run.poll() is None and count_of(archive, kind) < moment:
                    time.sleep(0.02)
                time.sleep(chance.random() * 0.02)
                if name == "KILL":
                    run.kill()
                elif run.poll() is None:
                    run.send_signal(getattr(signal, f"SIG{name}"))
                assert b"Traceback" not in run.stderr.read()
            stopped[name] += run.wait() != 0
            if name != "KILL":
                assert list(archive.parent.iterdir()) == [archive], f"{name} left files behind"
            cut = count_of(archive, "intent") - count_of(archive, "attempt") - unfinished
            assert cut <= (CONCURRENCY * len(ASSISTANTS) if name == "KILL" else 0), name
            lost += cut
            uri = f"{archive.as_uri()}?mode=ro"
            snapshots.append(query(uri, "SELECT hash FROM entries ORDER BY seq DESC LIMIT 1")[0][0])
        command("run", study, "--retry-failed")

    # An earlier seal covers everything that was committed before its stop.
    for seal in snapshots:
        assert query(archive, "SELECT 1 FROM entries WHERE hash = ?", seal), "an entry was lost"
    command("verify", study, "--seal", snapshots[-1])
    rows = table(study, "attempts")
    observed = [row for row in rows if row["outcome"] == "observed"]
    assert len({row["id"] for row in observed}) == len(observed) == slots
    for row in observed:
        assert server.answers[row["responses"][0]] == (row["assistant"], row["question"])
    last = {row["id"]: row for row in rows}
    assert all(row["outcome"] == "observed" for row in last.values()), "a settled slot was asked"
    intents = Counter((row["assistant"], row["question"]) for row in rows)
    assert not Counter(server.calls) - intents, "a call left with no intent archived"
    extra = len(server.calls) - len(payloads(archive, "attempt"))
    assert extra <= lost, "more were lost than were in flight at a KILL"
    return {
        "slots": slots,
        "calls": len(server.calls),
        "faulty replies": len(server.calls) - len(server.answers),
        **{f"stops by {name}": count for name, count in stopped.items()},
        "calls in flight lost to KILL": extra,
    }
