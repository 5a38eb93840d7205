"""One answer's whole trail, as plain text."""

import textwrap
from collections.abc import Iterator, Mapping
from itertools import groupby
from typing import Any

from answerprobe.archive import Reader
from answerprobe.lifecycle.state import time_of
from answerprobe.providers.conditions import Conditions
from answerprobe.providers.readings import Source
from answerprobe.questions.claims import Claim
from answerprobe.questions.findings.answers import Answer, answer_of
from answerprobe.questions.findings.attempts import attempt_rows
from answerprobe.questions.report.conditions import conditions_text, sent_text
from answerprobe.questions.report.remarks import labels_in, review_remarks
from answerprobe.questions.state.numbering import numbered_claims
from answerprobe.questions.state.scope import Scope
from answerprobe.questions.state.slots import SlotState
from answerprobe.questions.state.study import QuestionState
from answerprobe.questions.state.verdicts import Adjudicated, VerdictsEntry, verdicts_at
from answerprobe.rendering.layout import bullet, field, moment, page
from answerprobe.terminal import one_line
from answerprobe.values.facts import Fact

_LONGEST_BODY = 3_000


def trail_text(study: QuestionState, answer_id: str) -> str:
    scope, state = study.find(answer_id)
    with study.in_round(state.slot.round):
        return _trail(study, scope, state)


def _trail(study: QuestionState, scope: Scope, state: SlotState) -> str:
    archive = study.archive
    answer, facts = answer_of(archive, state), scope.plan.fact_by_id
    head = _head(answer, state.slot.assistant)
    if len(study.rounds) > 1:
        head.append(field("round", str(state.slot.round)))
    if scope is not study.scope:
        head.append(field("withdrawn", f"by amendment {scope.amendments + 1}"))
    head += [field("withheld", why) for why, ids in study.withholdings if state.slot.id in ids]
    retrieved = [
        bullet(source_text(source, answer.text)) for source in answer.retrieved_sources or ()
    ]
    if answer.retrieved_sources is None and answer.outcome == "observed" and not state.withheld:
        retrieved = ["  not observable"]
    return page(
        head,
        ["Text", *barred(answer.text or "")],
        ["Claims", *_numbered(archive, state, facts)],
        *_by_each_scorer(archive, state, facts),
        ["Cited", *(bullet(source_text(source, answer.text)) for source in answer.cited_sources)],
        ["Retrieved and not cited", *retrieved],
        *_other_verdicts(study, scope, state),
        *_reviews(study, scope, state),
        *(
            _call(archive, f"{title} {row['attempt']}", row)
            for title, judge in (("Attempt", False), ("Call to the judge", True))
            for row in attempt_rows(archive, state, judge=judge)
        ),
    )


def barred(text: str) -> list[str]:
    """The bar keeps an answer from passing its lines off as ours."""
    return textwrap.indent(text, "  | ", bool).split("\n") if text else []


def _head(answer: Answer, conditions: Conditions) -> list[str]:
    origin = ", imported" if answer.imported else ""
    fields = {
        "question": f"{answer.question} ({answer.language}), repeat {answer.repeat}",
        "asked": answer.question_text,
        "assistant": answer.assistant,
        "conditions": conditions_text(conditions),
        "sent": answer.sent and sent_text(answer.sent, conditions.model),
        "returned": answer.model,
        "collected": answer.collected_at and moment(answer.collected_at) + origin,
        "queries": "; ".join(answer.queries),
        "outcome": ": ".join(filter(None, (answer.outcome, answer.reason))),
        "result": answer.result,
        "undecided": ", ".join(answer.undecided),
        "disputed": "a later scorer changed an earlier one's result" if answer.disputed else None,
    }
    return [f"Answer {answer.id}", *(field(label, text) for label, text in fields.items() if text)]


def _numbered(archive: Reader, state: SlotState, facts: Mapping[str, Fact]) -> Iterator[str]:
    for number, (claim, counts) in enumerate(numbered_claims(archive, state), 1):
        removed = f'removed by an adjudication: "{claim.quote}"'
        yield field(str(number), _claim(claim, facts) if counts else removed)


def _by_each_scorer(
    archive: Reader, state: SlotState, facts: Mapping[str, Fact]
) -> Iterator[list[str]]:
    scorers = verdicts_at(archive, state.score.entry).scorers if state.score else None
    for each in scorers or ():
        own = each.assessment
        yield [
            f"Scorer {each.scorer}",
            field("result", own.opinion or "none" if own else "passed"),
            *(bullet(_claim(claim, facts)) for claim in (own.claims if own else ())),
        ]


def _other_verdicts(study: QuestionState, scope: Scope, state: SlotState) -> Iterator[list[str]]:
    """Yield each adjudication, and each set of verdicts that is not the one in force."""
    for entry in map(study.archive.entry, state.entries):
        if entry.kind not in (VerdictsEntry.KIND, Adjudicated.KIND):
            continue
        verdicts, at = verdicts_at(study.archive, entry), time_of(entry)
        if isinstance(verdicts, Adjudicated) and verdicts.carried_from is None:
            decision = verdicts.adjudication
            yield [
                f"Adjudication, {moment(at)}",
                field("by", str(decision.adjudicator)),
                field("decision", f"{decision.verdict}: {decision.reason}"),
            ]
        if state.score and state.score.entry == entry.seq:
            continue
        held = (s for s in study.round.scopes if state.slot.id in s.slots)
        own = next(
            (s for s in held if s.basis(s.slots[state.slot.id].slot) == verdicts.basis), scope
        )
        number, assessment = own.amendments, verdicts.assessment
        plan = f"as of amendment {number}" if number else "as registered"
        yield [
            f"Earlier verdicts, {moment(at)}, under the plan {plan}",
            field("result", assessment.opinion or "none"),
            *(bullet(_claim(claim, own.plan.fact_by_id)) for claim in assessment.claims),
        ]


def _reviews(study: QuestionState, scope: Scope, state: SlotState) -> Iterator[list[str]]:
    given = (each for each in labels_in(study.round) if each.slot == state.slot.id)
    for who, remarks in groupby(review_remarks(scope, given), key=lambda each: each[0]):
        yield [one_line(who, 200), *(bullet(words) for _, words in remarks)]


def _claim(claim: Claim, facts: Mapping[str, Fact]) -> str:
    fact = facts.get(claim.fact or "")
    against = f" Fact {fact.id}: {fact.value or 'not published'}." if fact else ""
    words = f'"{claim.quote}", read as {claim.value}' if claim.quote else claim.value
    return f"{claim.verdict}: {words}.{against} By {claim.by}: {claim.reason}"


def source_text(source: Source, text: str | None) -> str:
    line = source.url + (f" ({source.title})" if source.title else "")
    if source.start is not None and text:
        line += f' for "{one_line(text[source.start : source.end], 200)}"'
    return line


def _call(archive: Reader, title: str, row: dict[str, Any]) -> list[str]:
    took = f", after {row['seconds']} s" if row["seconds"] else ""
    lines = [
        title,
        field("time", f"{row['collected_at'] or row['started_at']}{took}"),
        field("outcome", ": ".join(filter(None, (row["outcome"], row["reason"])))),
    ]
    for exchange in row["exchanges"]:
        scrubbed = ", with a key scrubbed" * exchange["scrubbed"]
        for part, about in (
            ("request", exchange["url"]),
            ("response", f"HTTP {exchange['status']}"),
        ):
            if exchange[part] in archive.omitted:
                lines += [field(part, f"{about}, {exchange[part]}, left out of this copy")]
            elif exchange[part]:
                body = archive.blob(exchange[part]).decode(errors="replace")
                lines += [field(part, f"{about}, {exchange[part]}{scrubbed}")]
                lines += barred(body[:_LONGEST_BODY])
                if len(body) > _LONGEST_BODY:
                    lines.append(f"  and {len(body) - _LONGEST_BODY:,} more characters; see --raw")
    return lines
