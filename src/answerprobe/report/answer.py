"""One answer with its attempts, as plain text."""

import textwrap
from collections.abc import Iterable, Mapping
from typing import Any

from answerprobe.findings import Answer
from answerprobe.records.claims import Claim
from answerprobe.records.conditions import Conditions
from answerprobe.records.facts import Fact
from answerprobe.records.readings import Source
from answerprobe.report.layout import bullet, conditions_text, field, moment, page, sent_text
from answerprobe.terminal import one_line


def answer_text(
    answer: Answer,
    conditions: Conditions,
    facts: Mapping[str, Fact],
    attempts: Iterable[dict[str, Any]],
) -> str:
    origin = ", imported" if answer.imported else ""
    fields = {
        "question": f"{answer.question} ({answer.language}), repeat {answer.repeat}",
        "asked": answer.question_text,
        "assistant": answer.assistant,
        "conditions": conditions_text(conditions),
        "sent": answer.sent and sent_text(answer.sent),
        "returned": answer.model,
        "collected": answer.collected_at and moment(answer.collected_at) + origin,
        "queries": "; ".join(answer.queries),
        "outcome": ": ".join(filter(None, (answer.outcome, answer.reason))),
        "result": answer.result,
    }
    retrieved = [bullet(_source(source, answer)) for source in answer.retrieved_sources or ()]
    if answer.retrieved_sources is None and answer.outcome == "observed":
        retrieved = ["  not observable"]
    return page(
        [f"Answer {answer.id}", *(field(label, text) for label, text in fields.items() if text)],
        # The bar keeps an answer from passing its lines off as the report's.
        ["Text", *textwrap.indent(answer.text or "", "  | ", bool).split("\n")] * bool(answer.text),
        ["Claims", *(bullet(_claim(claim, facts)) for claim in answer.claims)],
        ["Cited", *(bullet(_source(source, answer)) for source in answer.cited_sources)],
        ["Retrieved and not cited", *retrieved],
        ["Attempts", *(field(str(row["attempt"]), _attempt(row)) for row in attempts)],
    )


def _claim(claim: Claim, facts: Mapping[str, Fact]) -> str:
    fact = facts.get(claim.fact or "")
    against = f" Fact {fact.id}: {fact.value or 'not published'}." if fact else ""
    return (
        f'{claim.verdict}: "{claim.quote}", read as {claim.value}.{against} '
        f"By {claim.by}: {claim.reason}"
    )


def _source(source: Source, answer: Answer) -> str:
    line = source.url + (f" ({source.title})" if source.title else "")
    if source.start is not None and answer.text:
        line += f' for "{one_line(answer.text[source.start : source.end], 200)}"'
    return line


def _attempt(row: dict[str, Any]) -> str:
    exchanges = row["exchanges"]
    parts = [
        row["collected_at"] or row["started_at"],
        ": ".join(filter(None, (row["outcome"], row["reason"]))),
        row["seconds"] and f"{row['seconds']} s",
        len(exchanges) > 1 and f"{len(exchanges)} exchanges",
        any(exchange["scrubbed"] for exchange in exchanges) and "a key was scrubbed",
    ]
    return ", ".join(str(part) for part in parts if part)
