"""Measure how import, report, verify and show grow from 10,000 answers to 100,000.

uv run benchmarks/growth.py
"""

import json
import subprocess
import tempfile
from pathlib import Path

from stand_in import ANSWER, ANSWERPROBE, cost_of, write_study

from answerprobe import Study

ASSISTANTS = [
    {"id": f"a{n}", "access": "manual", "model": "any", "search": True} for n in range(10)
]


def costs(questions):
    with tempfile.TemporaryDirectory() as folder:
        study, rows = write_study(folder, questions, ASSISTANTS), Path(folder, "rows.jsonl")
        with rows.open("w") as file:
            for number in range(questions):
                for each in ASSISTANTS:
                    row = {"assistant": each["id"], "question": f"q{number}", "language": "en"}
                    row["text"] = f"{ANSWER} (Reference {each['id']}-{number})"
                    print(json.dumps(row | {"collected_at": "2026-01-01"}), file=file)

        def cost(name, *rest):
            return cost_of(*ANSWERPROBE, name, study, *rest, stderr=subprocess.DEVNULL)

        found = {"import": cost("import", rows), "report": cost("report"), "verify": cost("verify")}
        return found | {"show": cost("show", next(Study.load(study).answers()).id)}


if __name__ == "__main__":
    small, large = costs(1_000), costs(10_000)
    for name, cost in large.items():
        print(
            f"{name}: {cost.cpu:.0f} s of CPU ({cost.cpu / small[name].cpu:.1f} x that of 10,000), "
            f"{cost.elapsed:.0f} s elapsed, {cost.megabytes:.0f} MB"
        )
