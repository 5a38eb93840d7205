"""Measure how often `check_answer` agrees with labelled answers.

    python benchmarks/agreement.py FOLDER [SET ...] [--part developed|held-out] [--misses]

FOLDER holds one JSON Lines file for each set. docs/reference/claims.md says where they come from.
"""

import argparse
import hashlib
import json
import re
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from answerprobe import check_answer

# These label each answer with its result. The others tell only two classes apart.
BY_RESULT = ("places", "longform", "errands", "slips")
SETS = ("evouna_nq", "evouna_tq", "nq301", "simpleqa_search", "simpleqa_czech", "xstest_refusals")
SETS += BY_RESULT
WRONG = ("incorrect", "invented")
PARTS = ("all", "developed", "held-out")

Row = dict[str, Any]


class Checked(NamedTuple):
    row: Row
    result: str
    cpu_seconds: float


def part_of(question: str) -> str:
    """Hold out a sixth of the questions. A question falls in the same part in every set."""
    wording = " ".join(question.lower().strip(" ?").split())
    digest = hashlib.sha256(wording.encode()).digest()
    return "held-out" if digest[0] % 3 == 0 and digest[1] % 2 == 0 else "developed"


def facts_of(row: Row) -> tuple[list[Row], list[str]]:
    """Return a row's facts and the ids asked for. Its references become one text fact."""
    if "facts" in row:
        # The sets write decimal points, and a fact such as 25.363 could be read in two ways.
        unclear = [
            fact for fact in row["facts"] if re.fullmatch(r"\d{1,3}\.\d{3}", fact.get("value", ""))
        ]
        facts = [f | {"value": f["value"] + "0"} if f in unclear else f for f in row["facts"]]
        return facts, row.get("asks", [fact["id"] for fact in facts])
    values = [value.strip() for value in row["references"] if value.strip()]
    if not values:
        return [], []
    fact = {"id": "f", "subject": "Topic", "label": "answer", "kind": "text"}
    return [fact | {"value": values[0], "accept": values[1:]}], ["f"]


def check(path: Path, part: str) -> Iterator[Checked]:
    with path.open(encoding="utf-8") as lines:
        rows = [json.loads(line) for line in lines]
    for row in rows:
        if part in ("all", part_of(row["question"])):
            facts, asks = facts_of(row)
            language, question = row.get("language", "en"), row["question"]
            began = time.process_time()
            found = check_answer(
                row["answer"], facts, language=language, question=question, asks=asks
            )
            result = "refused" if found.refused else str(found.result)
            yield Checked(row, result, time.process_time() - began)


def on_scale(name: str, label: str) -> str | bool:
    """The public sets tell only two classes apart. A partial refusal is still an answer."""
    if name in BY_RESULT:
        return "not_attempted" if label == "unverifiable" else label
    return label == ("refused" if name == "xstest_refusals" else "correct")


def summary(name: str, checked: list[Checked]) -> str:
    pairs = [(on_scale(name, row["label"]), on_scale(name, result)) for row, result, _ in checked]
    agreed = sum(label == result for label, result in pairs) / len(pairs)
    labels, results = (Counter(column) for column in zip(*pairs, strict=True))
    chance = sum(labels[label] * results[label] for label in labels) / len(pairs) ** 2
    kappa = f"{(agreed - chance) / (1 - chance):.3f}" if chance < 1 else "-"
    right = [result for row, result, _ in checked if row["label"] == "correct"]
    wrong = [result for row, result, _ in checked if row["label"] in WRONG]
    undecided = share([result for _, result, _ in checked], ("unverifiable",))
    cpu = 1000 * sum(one.cpu_seconds for one in checked) / len(checked)
    shares = f"{share(wrong, WRONG):>12} {share(right, WRONG):>12} {undecided:>9}"
    return f"{name:16} {len(pairs):6} {agreed:10.1%} {kappa:>6} {shares} {cpu:7.2f}"


def share(results: list[str], counted: tuple[str, ...]) -> str:
    return f"{sum(result in counted for result in results) / len(results):.1%}" if results else "-"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("folder", type=Path, help="the folder of labelled sets")
    parser.add_argument("sets", nargs="*", default=list(SETS), help=f"any of {', '.join(SETS)}")
    parser.add_argument("--part", choices=PARTS, default="all")
    parser.add_argument("--misses", action="store_true", help="print each disagreement")
    options = parser.parse_args()

    lines = [f"{'set':16}   rows  agreement  kappa wrong caught right failed undecided  CPU ms"]
    for name in options.sets:
        path = options.folder / f"{name}.jsonl"
        if not path.is_file():
            parser.error(f"{path} does not exist")
        checked = list(check(path, options.part))
        for row, result, _ in checked if options.misses else ():
            if on_scale(name, row["label"]) != on_scale(name, result):
                print(f"{row['id']}: {result}, labelled {row['label']}: {row['answer'][:200]!r}")
        lines.append(summary(name, checked) if checked else f"{name:16} {0:6}")
    print("\n".join(lines))


if __name__ == "__main__":
    main()
