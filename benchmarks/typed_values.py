"""Measure how many values the rules read rightly among those of Recognizers-Text.

    python benchmarks/typed_values.py FOLDER [--misses]

FOLDER holds typed_values.jsonl. Each expected value becomes a fact, and counts as read when
`check_answer` calls the expected words correct. docs/reference/claims.md says which values are
left out.
"""

import argparse
import json
import re
from collections import Counter
from pathlib import Path

from answerprobe import check_answer
from answerprobe.values.text.language import covers

CURRENCIES = {"euro": "EUR", "dollar": "USD", "dólar": "USD", "dollaro": "USD",
              "pound": "GBP", "japanese yen": "JPY", "chinese yuan": "CNY",
              "united states dollar": "USD"}  # fmt: skip
UNITS = {"meter": "m", "kilometer": "km", "millimeter": "mm", "mile": "mi", "foot": "ft",
         "inch": "inch", "kilogram": "kg", "gram": "g", "liter": "l", "milliliter": "ml",
         "square meter": "m2", "square kilometer": "km2", "hectare": "ha", "acre": "acre",
         "gallon": "gal", "kilometer per hour": "km/h", "meter per second": "m/s"}  # fmt: skip
PLAIN_NUMBER = re.compile(r"-?\d{1,12}(\.\d{1,2})?")


def as_fact(expected):
    """Return the kind and value of an expected reading, or None if no fact could hold it."""
    resolution = expected["resolution"] or {}
    number = str(resolution.get("value")).replace(",", ".")
    unit = str(resolution.get("unit")).lower()
    if expected["type"] == "phonenumber":
        digits = re.sub(r"[^\d+]", "", expected["text"])
        return ("phone", digits) if re.fullmatch(r"[\d ()+./-]{7,}", expected["text"]) else None
    if expected["type"] == "datetimeV2.date":
        day = resolution["values"][0]["timex"]
        written_out = re.fullmatch(r"\d{4}-\d\d-\d\d", day) and day[:4] in expected["text"]
        return ("date", day) if written_out else None
    if not PLAIN_NUMBER.fullmatch(number):
        return None
    if expected["type"] == "currency" and unit in CURRENCIES:
        return "money", f"{number} {CURRENCIES[unit]}"
    if expected["type"] == "dimension" and unit in UNITS:
        return "quantity", f"{number} {UNITS[unit]}"
    if expected["type"] == "number" and resolution.get("subtype") not in ("fraction", "power"):
        return "number", number
    return None


def outcome(text, language, kind, value):
    fact = {"id": "f", "subject": "Topic", "label": "value", "kind": kind, "value": value}
    try:
        return check_answer(text, [fact], language=language).result
    except ValueError:
        return "not a valid fact"


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--misses", action="store_true", help="print each value that is not read")
    options = parser.parse_args()
    counts = {}
    with (options.folder / "typed_values.jsonl").open(encoding="utf-8") as lines:
        rows = [row for row in map(json.loads, lines) if covers(row["language"])]
    for row in rows:
        for expected in row["expected"]:
            if fact := as_fact(expected):
                result = outcome(expected["text"], row["language"], *fact)
                counts.setdefault(fact[0], Counter())[result] += 1
                if options.misses and result != "correct":
                    print(f"{row['id']}: {expected['text']!r} is {result}, expected {fact[1]}")
    for kind, results in sorted(counts.items()):
        total, right, wrong = results.total(), results["correct"], results["incorrect"]
        print(f"{kind}: {total} values, {right / total:.1%} read, {wrong / total:.1%} misread")


if __name__ == "__main__":
    main()
