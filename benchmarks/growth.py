"""Measure large archives: 100,000 answers beside an earlier release, and a million.

    uv run benchmarks/growth.py beside --release PATH/TO/answerprobe
    uv run benchmarks/growth.py million

Each release imports the answers into an archive of its own, and works on that.
"""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

from stand_in import ANSWER, ANSWERPROBE, cost_of, write_study

from answerprobe import Study

ASSISTANTS = [
    {"id": f"a{n}", "access": "manual", "model": "any", "search": True} for n in range(10)
]


@contextmanager
def study_with_rows(questions, repeats):
    with tempfile.TemporaryDirectory() as folder:
        study, rows = write_study(folder, questions, ASSISTANTS), Path(folder, "rows.jsonl")
        study.write_text(f"repeats = {repeats}\n" + study.read_text("utf-8"), "utf-8")
        with rows.open("w") as file:
            for number in range(questions * repeats):
                for each in ASSISTANTS:
                    question = f"q{number // repeats}"
                    row = {"assistant": each["id"], "question": question, "language": "en"}
                    row["text"] = f"{ANSWER} (Reference {each['id']}-{number})"
                    print(json.dumps(row | {"collected_at": "2026-01-01"}), file=file)
        yield study, rows


def cost(command, *arguments):
    return cost_of(*command, *arguments, stderr=subprocess.DEVNULL)


def empty_the_cache():
    shutil.rmtree(Path(os.environ["XDG_CACHE_HOME"], "answerprobe"))


def show(title, ours, other, other_name):
    print(
        f"{title}: {ours.elapsed:.1f} s, {ours.elapsed / other.elapsed:.2f} x {other_name} "
        f"{other.elapsed:.1f} s; CPU {ours.cpu:.1f} s, {ours.cpu / other.cpu:.2f} x "
        f"{other.cpu:.1f} s; {ours.megabytes:.0f} MB and {other.megabytes:.0f} MB",
        flush=True,
    )


def median(costs):
    middle = statistics.median_low(each.elapsed for each in costs)
    return next(each for each in costs if each.elapsed == middle)


def beside(release):
    """10,000 questions, each with a subject of its own, to ten assistants."""
    with study_with_rows(10_000, 1) as (new, rows), study_with_rows(10_000, 1) as (old, _):

        def compare(name, *rest, times=1, title=None, is_cold=False):
            if is_cold:
                empty_the_cache()
            sides = (ANSWERPROBE, new), ([release], old)
            runs = [[cost(own, name, at, *rest) for own, at in sides] for _ in range(times)]
            show(title or name, *map(median, zip(*runs, strict=True)), "the release's")

        compare("import", rows)
        compare("show", next(Study.load(new).answers()).id, times=3)
        compare("report", times=3)
        compare("report", title="report, with an empty cache", is_cold=True)
        compare("report", "--format", "html", title="report as HTML")
        compare("verify")


def million():
    """1,000 questions to ten assistants, repeated 10 times and then 100."""
    costs = []
    for repeats in (10, 100):
        with study_with_rows(1_000, repeats) as (study, rows):
            costs.append(
                {
                    "import": cost(ANSWERPROBE, "import", study, rows),
                    "report": cost(ANSWERPROBE, "report", study),
                }
            )
            empty_the_cache()
            costs[-1]["report, with an empty cache"] = cost(ANSWERPROBE, "report", study)
            size = (study.parent / "archive/s.sqlite").stat().st_size
    for name, large in costs[1].items():
        show(f"a million, {name}", large, costs[0][name], "that of 100,000,")
    print(f"The archive has {size / 1e9:.1f} GB.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    measures = parser.add_subparsers(dest="measure", required=True)
    measures.add_parser("beside").add_argument("--release", type=Path, required=True)
    measures.add_parser("million")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as os.environ["XDG_CACHE_HOME"]:
        if options.measure == "beside":
            beside(options.release.absolute())
        else:
            million()
