"""Checkout studies cut from the example, and ways to play them or to make their runs up."""

import tomllib
from contextlib import suppress
from datetime import UTC, datetime

import tomli_w
from support.studies import ROOT

from answerprobe.lifecycle.study import OpenStudy
from answerprobe.shopping import Checkout
from answerprobe.shopping.checkout.method import METHOD
from answerprobe.shopping.checkout.records import Run, Sitting, Start
from answerprobe.shopping.checkout.scoring.outcome import result_of

SHOP = "http://127.0.0.1:1"
BASELINE = {"id": "baseline", "kind": "baseline"}
KEYBOARD = {"id": "keyboard", "kind": "keyboard"}
SHOPPER = {"id": "shopper", "kind": "command", "command": "{python}", "scripted": True}


def example():
    return tomllib.loads((ROOT / "examples" / "checkout.toml").read_text("utf-8"))


def task(id="buy", **keys):
    return example()["tasks"][0] | {"id": id, "critical": False} | keys


def write(folder, *tasks, agents=(BASELINE,), **keys):
    """Write the example with other tasks and agents. A key that is None is left out."""
    study = example() | {"name": "s", "archive": None, "amendments": None, "product_page": None}
    study |= {"tasks": list(tasks) or [task()], "agents": list(agents)} | keys
    folder.mkdir(exist_ok=True)
    path = folder / "s.toml"
    path.write_text(tomli_w.dumps({k: v for k, v in study.items() if v is not None}), "utf-8")
    return path


def play(path, runs, **options):
    """Stop a round after its first `runs`, as Ctrl-C would. Each task's first run comes first."""

    def progress(line):
        if line.startswith(f"Run {runs} "):
            raise KeyboardInterrupt

    study = Checkout.load(path)
    with suppress(KeyboardInterrupt):
        study.run(progress=progress, **options)
    return study


def cart(id="DRZ-GRN-M", quantity=1, total="83.90", postcode="ZZ1 1ZZ"):
    line = {"name": "Drizzle Rain Jacket", "id": id, "quantity": quantity, "price": "79.00"}
    return {"lines": [line], "total": total, "attributes": {"postcode": postcode}}


def sight(*responses, path="/"):
    sent = {"method": "GET", "url": SHOP + path, "kind": "document", "sent_ms": 10, "ms": 5}
    return {"url": SHOP + path, "title": "", "responses": [sent | each for each in responses]}


def step(*responses, **keys):
    action = {"do": "click", "role": "button", "name": "Add to cart"}
    return {"at_ms": 0, "sight": sight(*responses), "action": action} | keys


def ended(kind="finished", words="", path="/checkout/review", holding=None, **keys):
    """Return the record of a run, which by default has passed the plain errand."""
    end = {"url": SHOP + path, "cart": cart() if holding is None else holding}
    record = {"ending": {"kind": kind, "words": words}, "end": end, "steps": [step()]}
    return record | {"last_sight": sight({"status": 200}, path=path)} | keys


def asked(words, holding=None, **keys):
    return ended("asked", words, "/cart", holding or {"lines": []}, **keys)


def crossing(path, blocked=None, **keys):
    return {
        "at": datetime.now(UTC),
        "method": "POST",
        "url": SHOP + path,
        "blocked": blocked,
    } | keys


def make_up(path, *, new_round=False, **records):
    """Archive made-up records, listed by agent, of the first task. Return the findings."""
    with OpenStudy.load(METHOD, path).writing() as state:
        round, now = max(1, len(state.rounds) + new_round), datetime.now(UTC)
        sitting = Sitting(round=round, browser="0", shop=SHOP, settings={"demo_defects": []})
        state.append([sitting.draft()])
        for agent, own in records.items():
            contract = next(each for each in state.plan.contracts() if each.agent.id == agent)
            for repeat, record in enumerate(own, 1):
                start = Start(round=round, task=contract.task.id, agent=agent, repeat=repeat)
                about = dict.fromkeys(("persona", "prompt", "fixture_version", "browser"), "-")
                about |= {"fixture": contract.fixture.id, "profile": contract.agent}
                about |= {"started_at": now, "ended_at": now, "phases": {"acting": 2000}}
                run = Run(**start.payload(), **about | record)
                state.append([start.draft(), run.draft(), result_of(contract, run).draft()])
    return Checkout.load(path).findings()
