"""Tidy tables. A value is text, a number, a truth value, a list of texts, or None for unknown."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import Any

from answerprobe.archive import Reader
from answerprobe.lifecycle.outputs import Row
from answerprobe.progress import tracked
from answerprobe.questions.findings.answers import answer_of
from answerprobe.questions.findings.attempts import attempt_rows
from answerprobe.questions.findings.citations import with_pages
from answerprobe.questions.findings.clusters import Clusters
from answerprobe.questions.findings.domains import domain_of
from answerprobe.questions.findings.figures import SlotCounts
from answerprobe.questions.findings.labels import checked_samples
from answerprobe.questions.findings.mentions import names_in
from answerprobe.questions.findings.rates import counted_score
from answerprobe.questions.findings.sources import pools_of
from answerprobe.questions.plan.sites import Groups
from answerprobe.questions.scoring.cases import text_of
from answerprobe.questions.state.reviews import Review
from answerprobe.questions.state.scope import Scope
from answerprobe.questions.state.slots import SlotState
from answerprobe.questions.state.study import QuestionState

_SLOT = ("id", "assistant", "question", "language", "repeat", "round", "imported", "withheld")
_SENT = (
    "sent_search", "sent_search_engine", "sent_effort", "sent_location", "sent_temperature",
    "sent_max_tokens", "sent_store",
)  # fmt: skip
_RATES = ("citing", "share", "retrieving")
COLUMNS: dict[str, tuple[str, ...]] = {
    "answers": (
        *_SLOT, "outcome", "reason", "result", "question_text", "text", "subjects", "asked",
        "stated_rightly", "unpublished", "other_language", "searched", "queries", "cited",
        "retrieved", "collected_at", "model", "requested_model", "search", "effort", "location",
        "temperature", "max_tokens", "system", "memory", "personalization", *_SENT,
        "undecided", "disputed", "scorers",
    ),
    "claims": (
        *_SLOT, "verdict", "quote", "start", "end", "kind", "value", "fact", "subject",
        "reference", "reason", "by",
    ),
    "sources": (*_SLOT, "role", "url", "page", "domain", "title", "start", "end", "statement"),
    "domains": (
        "assistant", "domain", "groups", "cited", "pages", "retrieved", "fetched",
        "fetched_and_cited",
        *(f"{rate}{part}" for rate in _RATES for part in ("", "_low", "_high", "_total")),
        "excluded", "round",
    ),
    "mentions": (*_SLOT, "entity", "name", "rank", "unprompted_rank", "quote", "start", "end"),
    "labels": (
        *_SLOT, "reviewer", "by", "fact", "verdict", "other_claim", "rubric", "choice", "note",
        "blind", "holds", "corrects",
    ),
    "attempts": (
        *_SLOT, "judge", "attempt", "outcome", "reason", "started_at", "collected_at", "seconds",
        "provider", "status", "model", "input_tokens", "output_tokens", "searches", "reserved",
        "cost", "responses", "scrubbed", *_SENT,
    ),
}  # fmt: skip
COLUMNS["sources"] += ("link", "support", "passages", "reason")
COLUMNS["sources"] += ("final_url", "http_status", "fetched_at")
COLUMNS["claims"] += ("origin",)
COLUMNS["withdrawn"] = COLUMNS["answers"]
_DECIMALS = {"temperature", "sent_temperature", "seconds", "reserved", "cost"}
_OWN_TABLES = {"claims", "cited_sources", "retrieved_sources"}


def columns_of(study: QuestionState) -> dict[str, tuple[str, ...]]:
    """The tables of answers end with a column for each tag."""
    questions = (each for plan in study.plans for _, each in plan.questions())
    tags = dict.fromkeys(name for each in questions for name in each.tag_cells())
    return COLUMNS | {table: (*COLUMNS[table], *tags) for table in ("answers", "withdrawn")}


def rows_of(study: QuestionState, table: str) -> Iterator[Row]:
    for round in study.each_round():
        if table == "domains":
            yield from (row | {"round": round.number} for row in _domains(round.scope))
        else:
            yield from _labels(study) if table == "labels" else _slot_rows(study, table)


def _labels(study: QuestionState) -> Iterator[Row]:
    planned, checked = study.round.ever_planned(), checked_samples(study, study.scope)
    for each in (*study.round.reviews, *study.round.codings):
        state, holds = planned[each.slot][1], study.scope.label_holds(each.slot, each.basis)
        used = checked.get(state.slot.assistant.id)
        row = dict(each) | {"reviewer": each.reviewer.name, "by": each.reviewer.by}
        row |= {"blind": each.sample is not None, "holds": holds, "corrects": False}
        if isinstance(each, Review):
            counts = holds and used and (each.reviewer, each.slot) in used.counted
            row |= {"verdict": each.opinion, "corrects": bool(counts)}
        yield _row("labels", state, row)


def _slot_rows(study: QuestionState, table: str) -> Iterator[Row]:
    planned = [(study.scope, state) for state in study.slots.values()]
    slots = study.withdrawn() if table == "withdrawn" else planned
    tags = dict.fromkeys(columns_of(study)[table][len(COLUMNS[table]) :])
    rows = (
        row | tags | state.slot.question.tag_cells() if tags else row
        for scope, state in tracked(f"Listing {table}", slots, len(slots))
        for row in TABLES[table](study.archive, scope, state)
    )
    return with_pages(study, table, rows)


def in_sheet(row: Row) -> Row:
    """A sheet has one empty cell for unknown and for none, and hidden fetches are not none."""
    hidden = row.get("retrieved", []) is None and row.get("outcome", "observed") == "observed"
    return row | {"retrieved": "not observable"} if hidden and not row.get("withheld") else row


def _answers(archive: Reader, scope: Scope, state: SlotState) -> Iterator[Row]:
    answer = answer_of(archive, state).model_dump(mode="json", exclude=_OWN_TABLES)
    facts = (scope.plan.fact_by_id[fact] for fact in state.slot.question.facts)
    answer["subjects"] = list(dict.fromkeys(fact.cluster for fact in facts))
    answer["scorers"] = [f"{name}: {each or 'passed'}" for name, each in answer["scorers"].items()]
    if score := counted_score(state):
        answer |= {
            key: list(getattr(score, key)) for key in ("asked", "stated_rightly", "unpublished")
        }
    unknown = dict.fromkeys(("cited", "queries") if state.withheld else ())
    yield _row("answers", state, answer | unknown)


def _claims(archive: Reader, scope: Scope, state: SlotState) -> Iterator[Row]:
    for claim in answer_of(archive, state).claims if state.score and state.score.claims else ():
        fact = scope.plan.fact_by_id.get(claim.fact or "")
        against = {"subject": fact and fact.cluster, "reference": fact and fact.value}
        yield _row("claims", state, claim.model_dump(mode="json") | against)


def _sources(archive: Reader, scope: Scope, state: SlotState) -> Iterator[Row]:
    """Only observations have rows. Hidden fetches get one that says so, and no URL."""
    if state.outcome != "observed":
        return
    answer = answer_of(archive, state)
    text = answer.text or ""
    for role, sources in (("cited", answer.cited_sources), ("retrieved", answer.retrieved_sources)):
        for source in sources or ():
            statement = None if source.start is None else text[source.start : source.end]
            yield _row("sources", state, dict(source) | {"role": role, "statement": statement})
    if answer.retrieved_sources is None:
        yield _row("sources", state, {"role": "withheld" if state.withheld else "not_observable"})


def _domains(scope: Scope) -> Iterator[Row]:
    clusters, groups = Clusters(scope.plan), Groups(scope.plan.sites)
    for assistant, states in scope.by_assistant().items():
        pools, excluded = pools_of(states), SlotCounts.of(states).excluded
        tally = pools.tally(clusters, domain_of, excluded)
        within: dict[str | None, set[str]] = defaultdict(set)
        for site in pools.sites():
            within[site.domain] |= groups.of(site)
        for domain in tally.ranked(lambda each: 1 + each.cited.total()):
            row = tally.figures(domain)
            row |= {"assistant": assistant, "domain": domain, "groups": sorted(within[domain])}
            row |= {"pages": row["share"].hits, "excluded": excluded}
            for name, rate in [(name, row[name]) for name in _RATES]:
                row |= {name: rate.value, f"{name}_low": rate.low, f"{name}_high": rate.high}
                row[f"{name}_total"] = rate.total
            yield {name: row.get(name) for name in COLUMNS["domains"]}


def _mentions(archive: Reader, scope: Scope, state: SlotState) -> Iterator[Row]:
    if not (names := names_in(archive, scope, state)) or not names.mentions:
        return
    text, ranks = text_of(archive, state), names.ranks()
    for rank, each in enumerate(names.mentions, 1):
        about = {
            "name": scope.plan.entity_by_id[each.entity].name,
            "rank": rank,
            "unprompted_rank": ranks.get(each.entity),
            "quote": text[each.start : each.end],
        }
        yield _row("mentions", state, each._asdict() | about)


def _attempts(archive: Reader, scope: Scope, state: SlotState) -> Iterator[Row]:
    for judge in (False, True) if state.judge_attempts else (False,):
        for attempt in attempt_rows(archive, state, judge=judge):
            exchanges = attempt["exchanges"]
            bodies = {
                "responses": [each["response"] for each in exchanges if each["response"]],
                "scrubbed": any(each["scrubbed"] for each in exchanges),
            }
            used = attempt["usage"] or {}
            yield _row("attempts", state, used | attempt | bodies | {"judge": judge})


TABLES: dict[str, Callable[[Reader, Scope, SlotState], Iterator[Row]]] = {
    "answers": _answers,
    "claims": _claims,
    "sources": _sources,
    "mentions": _mentions,
    "attempts": _attempts,
    "withdrawn": _answers,
}


def _row(table: str, state: SlotState, values: Row) -> Row:
    slot = state.slot
    known = {
        "id": slot.id,
        "assistant": slot.assistant.id,
        "question": slot.question.id,
        "language": slot.language,
        "repeat": slot.repeat,
        "round": slot.round,
        "imported": bool(state.collected and state.collected.imported),
        "withheld": state.withheld,
        **values,
        **{f"sent_{name}": value for name, value in (values.get("sent") or {}).items()},
    }
    return {name: _flat(name, known.get(name)) for name in COLUMNS[table]}


def _flat(name: str, value: Any) -> Any:
    if isinstance(value, dict):
        return "/".join(filter(None, value.values()))  # a location, from its country down
    return float(value) if name in _DECIMALS and value is not None else value
