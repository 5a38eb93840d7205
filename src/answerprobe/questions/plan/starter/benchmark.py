"""A study from a benchmark: a file with a question and its right answer in each row."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from answerprobe.errors import InputError
from answerprobe.inputs.tables import Row
from answerprobe.inputs.tables.anyone import read_sheet
from answerprobe.inputs.tables.header import column_name
from answerprobe.questions.plan.starter.answers import held_in, read_answer
from answerprobe.questions.plan.starter.entries import (
    Start,
    check_size,
    comments,
    entry,
    filled,
    hidden_lines,
    listing,
    literal,
    value_of,
)
from answerprobe.terminal import counted, one_line
from answerprobe.values.facts import Kind
from answerprobe.values.missing import is_missing
from answerprobe.values.text.detection import detect
from answerprobe.values.text.language import load_language
from answerprobe.values.text.passage import Passage

_TAG = re.compile(r"tag:_?(\w+)|(topic|(?:sub_?)?category|domain|difficulty|(?:\w+_)?type)")
_SOURCES = ("source", "sources", "url", "urls")
_MOST_TAG_VALUES = 100


def from_benchmark(
    path: Path, question: str, answer: str, language: str, *, declared: bool
) -> Start:
    sheet = read_sheet(path, [question, answer])
    question, answer = column_name(question), column_name(answer)
    if question == answer:
        raise InputError("--question and --answer name the same column.")
    check_size(path, len(sheet.rows))
    rows, problems = _distinct(sheet.rows, question, answer, language)
    if not declared and detect(Passage(" ".join(list(rows)[:50]), load_language("en"))).read_as:
        raise InputError(f"{path}: its questions are not English. Give --language, such as de-DE.")
    details = [_details(row, (question, answer)) for row in rows.values()]
    tags = _tag_names(details)
    ids = [str(each.get("id", "")) for each in details]
    if len(set(ids)) < len(ids) or not all(re.fullmatch(r"\w[\w.:-]{0,99}", id) for id in ids):
        ids = []
    questions, facts, lists = [], [], []
    examples: dict[Kind, list[str]] = defaultdict(list)
    for number, ((text, row), other) in enumerate(zip(rows.items(), details, strict=True)):
        try:
            kind, (value, *accept), tolerance = read_answer(text, row.cells[answer], language)
        except ValueError as error:
            problems.append(f"{row.place}, {sheet.columns[answer]}: {error}")
            continue
        # The subject's words count in scoring, so it is no id of the file's, which may be a number.
        subject = f"q{number + 1:04}"
        id = ids[number] if ids else subject
        own = {tag: other[key] for key, tag in tags.items() if isinstance(other.get(key), str)}
        asked = {"id": id, "text": text, "facts": [id], "tags": own}
        about = {"id": id, "subject": subject, "label": "answer", "kind": kind, "value": value}
        fields = about | {
            "accept": accept,
            "tolerance": tolerance,
            "source": _source(other) or path.name,
        }
        questions.append(entry("[[questions]]", asked))
        facts.append(entry("[[facts]]", fields, one_line(text, 200)))
        examples[kind].append(value)
        if accept or kind == "list":
            needed = "any one of" if accept else "all of"
            lists.append(f"{row.place}: {needed} {' | '.join([value, *accept])}")
    if not facts:
        raise InputError("\n".join(listing(f"{path}: no row gives a question.", problems)))
    used = {*tags, *_SOURCES, *(["id"] if ids else [])}
    unused = dict.fromkeys(key for each in details for key in each if key not in used)
    return Start(
        questions=_credits(language, path.name) + "".join(questions),
        facts="\n".join([*comments(problems), f"language = {literal(language)}", ""])
        + "".join(facts),
        lines=[
            f"{path}: {counted(len(facts), 'question')}, read as {language}.",
            *_kind_lines(examples),
            *listing("Lists were split. A right answer gives:", lists),
            *hidden_lines(sheet),
            *([f"Tags: {', '.join(tags.values())}."] if tags else []),
            *([f"Left out: {one_line(', '.join(unused), 200)}."] if unused else []),
            "The file does not say who wrote and checked it. Add that to the question set.",
            *listing("Not read, and listed at the top of the file of facts:", problems),
        ],
    )


def _distinct(
    rows: Sequence[Row], question: str, answer: str, language: str
) -> tuple[dict[str, Row], list[str]]:
    """Return the rows by their questions, and why any is left out."""
    alike: dict[str, list[Row]] = defaultdict(list)
    problems = []
    for row in rows:
        cell = filled(row, question)
        if not cell or not isinstance(text := value_of(cell, "text", language), str):
            problems.append(f"{row.place}: has no question")
        elif not filled(row, answer):
            problems.append(f"{row.place}: has no answer")
        else:
            alike[text].append(row)
    distinct = {}
    for text, (row, *others) in alike.items():
        if all(other.text(answer) == row.text(answer) for other in others):
            distinct[text] = row
            problems += [f"{other.place}: repeats {row.place}" for other in others]
        else:
            places = " and ".join(each.place for each in (row, *others))
            problems.append(f"{places}: have one question and different answers")
    return distinct, problems


def _details(row: Row, taken: Sequence[str]) -> dict[str, Any]:
    """Return a row's other cells, with the keys of a metadata cell among them."""
    details: dict[str, Any] = {}
    for name in row.cells:
        if name not in taken and (cell := filled(row, name)) and not is_missing(cell.text):
            held = held_in(cell.text)
            if isinstance(held, dict):
                details = {column_name(str(k)): v for k, v in held.items() if v} | details
            else:
                details[name] = cell.text if held is None else held
    return details


def _tag_names(details: Sequence[Mapping[str, Any]]) -> dict[str, str]:
    values = {(k, v) for each in details for k, v in each.items() if isinstance(v, str)}
    counts = Counter(sorted(key for key, _ in values))
    named = ((key, _TAG.fullmatch(key)) for key in counts if counts[key] <= _MOST_TAG_VALUES)
    return {key: found[1] or found[2] for key, found in named if found}


def _source(details: Mapping[str, Any]) -> str | None:
    for held in map(details.get, _SOURCES):
        first = held[0] if isinstance(held, list) and held else held
        if isinstance(first, str) and first.strip() and not is_missing(first):
            return first
    return None


def _kind_lines(examples: Mapping[Kind, Sequence[str]]) -> Iterator[str]:
    for kind, values in sorted(examples.items(), key=lambda pair: -len(pair[1])):
        shown = " | ".join(one_line(value, 24) for value in values[:3])
        yield f"  {kind:8}  {counted(len(values), 'answer'):>14}  {shown}"


def _credits(language: str, file: str) -> str:
    return (
        f"language = {literal(language)}\n"
        '# Reports print these two lines. If you know, give by = "person" or "model" and a name.\n'
        f"written = {literal({'by': 'unknown', 'how': f'taken from {file}'})}\n"
        'checked = { by = "unknown" }\n'
    )
