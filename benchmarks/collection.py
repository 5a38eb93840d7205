"""Measure collection against a provider on loopback, beside Inspect AI and a bare litellm loop.

    uv run benchmarks/collection.py cpu elapsed help memory

Inspect AI is installed from PyPI into a temporary environment, unless --inspect names its command.
"""

import argparse
import math
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from stand_in import ANSWERPROBE, calls_seen, cost_of, provider, question, write_study

CALLS, CONCURRENCY = 2_000, 64

BARE_LOOP = f"""
import asyncio, os, sys
os.environ["LITELLM_LOCAL_MODEL_COST_MAP"] = "True"
import litellm

async def work(numbers):
    for n in numbers:
        messages = [{{"role": "user", "content": f"{question("{n}")}"}}]
        await litellm.acompletion("hosted_vllm/stand-in", messages, api_base=sys.argv[1])

async def main():
    numbers = iter(range({CALLS}))
    await asyncio.gather(*(work(numbers) for _ in range({CONCURRENCY})))

asyncio.run(main())
"""

INSPECT_TASK = f"""
from inspect_ai import Task, task
from inspect_ai.dataset import Sample
from inspect_ai.scorer import includes
from inspect_ai.solver import generate

@task
def tickets():
    samples = [Sample(input=f"{question("{n}")}", target="14.50") for n in range({CALLS})]
    return Task(dataset=samples, solver=generate(), scorer=includes())
"""


def ours(url, calls=CALLS):
    asked = {"id": "a", "model": "hosted_vllm/stand-in", "search": False}
    with tempfile.TemporaryDirectory() as folder:
        reached = {"api_base": url, "concurrency": CONCURRENCY}
        study = write_study(folder, calls, [asked | reached])
        cost = cost_of(*ANSWERPROBE, "run", study, stderr=subprocess.DEVNULL)
        return cost, Path(folder, "archive/s.sqlite").stat().st_size / calls


def inspect_ai(url, command):
    settings = {"LOOP_BASE_URL": url, "LOOP_API_KEY": "none"}
    options = f"--model openai-api/loop/stand-in --max-connections {CONCURRENCY} --display none"
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "task.py").write_text(INSPECT_TASK)
        return cost_of(
            command, "eval", "task.py", *options.split(), cwd=folder, env=os.environ | settings
        )


def cpu(inspect):
    with provider() as url:
        runs = {
            "answerprobe": lambda: ours(url)[0],
            "bare litellm": lambda: cost_of(sys.executable, "-c", BARE_LOOP, url),
            "Inspect AI": lambda: inspect_ai(url, inspect()),
        }
        seconds = {name: [] for name in runs}
        for name in list(runs) * 3:
            seconds[name].append(runs[name]().cpu)
            if calls_seen(url)[0] != CALLS:
                sys.exit(f"{name} did not make {CALLS} calls")
    medians = {name: statistics.median(each) for name, each in seconds.items()}
    for name, median in medians.items():
        print(f"cpu: {name} {median:.1f} s; ours is {medians['answerprobe'] / median:.2f} x that")


def elapsed(inspect):
    with provider(delay=2) as url:
        taken = ours(url)[0].ended - calls_seen(url)[1]
    ideal = math.ceil(CALLS / CONCURRENCY) * 2
    print(f"elapsed: {taken:.1f} s from first call to findings, {taken / ideal:.2f} x the ideal")


def help(inspect):
    own, peer = (
        statistics.median(cost_of(*command, "--help").elapsed for _ in range(7))
        for command in (ANSWERPROBE, [inspect()])
    )
    print(f"help: {own:.3f} s, Inspect AI {peer:.2f} s; ours is {own / peer:.3f} x that")


def memory(inspect):
    for calls in (CALLS, 10 * CALLS):
        for padding in (0, 50_000):
            with provider(padding=padding) as url:
                cost, size = ours(url, calls)
            print(
                f"memory: {calls:,} calls with {padding:,} more bytes a body: "
                f"{cost.megabytes:.0f} MB; the archive has {size:,.0f} bytes an answer"
            )


def main():
    measures = {each.__name__: each for each in (cpu, elapsed, help, memory)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measures", nargs="+", choices=measures)
    parser.add_argument("--inspect", type=Path)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:

        def inspect():
            command = options.inspect or Path(folder, "bin/inspect")
            if not command.exists():
                subprocess.run([sys.executable, "-m", "venv", folder], check=True)
                pip = Path(folder, "bin/pip")
                subprocess.run([pip, "install", "-q", "inspect-ai", "openai"], check=True)
            return command.absolute()

        for name in options.measures:
            measures[name](inspect)


if __name__ == "__main__":
    main()
