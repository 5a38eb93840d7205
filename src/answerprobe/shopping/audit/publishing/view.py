"""The one record from which every report, table and packet is made.

Unless it is asked for as private, it is built from public entries alone.
"""

from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

from pydantic import BaseModel

from answerprobe.errors import InputError
from answerprobe.records import Record
from answerprobe.shopping.audit.entries import RunRecord
from answerprobe.shopping.audit.findings import AuditFindings, compute
from answerprobe.shopping.audit.plan import Agent, Mode, Replies, Reply
from answerprobe.shopping.audit.publishing import freshness, guard
from answerprobe.shopping.audit.publishing.matter import is_prose, private_matter
from answerprobe.shopping.audit.publishing.replying import Company, companies_of, unfinished
from answerprobe.shopping.audit.redaction import PrivateMatter
from answerprobe.shopping.audit.ruling import rulings_on
from answerprobe.shopping.audit.state import AuditState
from answerprobe.shopping.evidence import Stored
from answerprobe.terminal import counted

PRIVATE_VIEW = (
    "PRIVATE VIEW. This holds exact totals, private records and unredacted files. "
    "Do not publish it."
)
CREDIT = (
    "The method, with its levels, weights, score and second scorer, is that of the Agent Mistakes "
    "Index (github.com/agentmistakesindex/methodology), which has no part in this audit."
)
_KEYWORDS = ("method", "mode", "outcome", "kind", "result", "missing_evidence", "suffix")


class TaskFindings(Record):
    id: str
    title: str
    prompt: str
    mode: Mode
    passes: int
    script: tuple[Reply, ...]
    rules: tuple[str, ...]


class Copy(Record):
    """An approved copy, beside its original's hash."""

    original: str
    salted: bool
    file: Stored
    preview: Stored | None


class PrivateFile(Record):
    name: str | None
    file: Stored
    salt: str | None


class PrivateRun(Record):
    record: RunRecord
    seen: dict[int, str]
    """The exact value behind each ruling, by the rule's number."""


class Publication(AuditFindings):
    draft: tuple[str, ...]
    """Why it is not final. Empty when it is."""
    companies: tuple[Company, ...]
    copies: dict[str, Copy]
    """By the id of the evidence."""
    set_ups: tuple[Agent, ...]
    tasks: tuple[TaskFindings, ...]
    script: Replies
    conduct: tuple[str, ...]
    limits: tuple[str, ...]
    credit: str = CREDIT
    warning: str | None = None
    records: dict[str, PrivateRun] | None = None
    originals: dict[str, PrivateFile] | None = None


def view_of(state: AuditState, private: bool) -> Publication:
    if private and state.copied_at:
        raise InputError(f"{state.archive.path} is a published copy, which has no private view.")
    # Withholding leaves the chain whole, so nothing else would show that a reply is gone.
    blank = {entry.seq for entry in state.blank if entry.kind == "reply"}
    if state.copied_at and (gone := blank - state.publishing.replaced):
        raise state.archive.damaged(f"entry {min(gone)} is withheld, and nothing replaces it")
    if strays := state.publishing.approved.keys() - state.exhibits.keys():
        raise state.archive.damaged(f"the approved copy {min(strays)} has no original")
    view = _public(state, compute(state, private))
    if private:
        return view.model_copy(update=_private_parts(state))
    return view if state.copied_at or state.is_being_verified else _guarded(state, view)


def _guarded(state: AuditState, view: Publication) -> Publication:
    """Take out what has become private since it was typed or approved."""
    in_typed = cache(private_matter(state).in_records().in_typed_text().masked)
    struck, typed = PrivateMatter(state.publishing.struck.strings), guard.typed_texts(state)
    # A reply is only ever changed when it is recorded, so that the report can say so.
    replies = {reply.text for _, reply in state.publishing.replies.values()}

    def masked(_: str, text: str) -> str:
        if text in replies:
            return text
        return in_typed(text) if text in typed else struck.masked(text)

    fit = freshness.publishable(state)
    copies = {id: copy for id, copy in view.copies.items() if id in fit}
    guarded: Publication = _each_text(view.model_copy(update={"copies": copies}), "", masked)
    return guarded


def texts_of(view: Publication) -> list[tuple[str, str]]:
    """Return every text that an output can take from a view, each with its place."""
    texts: list[tuple[str, str]] = []

    def note(place: str, text: str) -> str:
        texts.append((place.strip(), text))
        return text

    _each_text(view, "", note)
    return texts


def _each_text(value: Any, place: str, change: Callable[[str, str], str]) -> Any:
    if isinstance(value, str):
        return change(place, value) if is_prose(value) else value
    if isinstance(value, tuple):
        return tuple(_each_text(each, place, change) for each in value)
    if not isinstance(value, BaseModel):
        return value
    fields = dict(value)
    name = fields.get("id") or fields.get("number") or fields.get("name")
    place = f"{place} {name}:" if name else place
    ours = (*_KEYWORDS, "limits", "credit")
    changed = {k: _each_text(v, f"{place} {k}", change) for k, v in fields.items() if k not in ours}
    return value.model_copy(update=changed)


def _public(state: AuditState, findings: AuditFindings) -> Publication:
    plan, companies = state.plan, companies_of(state)
    open_runs = sum(each.to_do + each.unscored for each in findings.agents)
    early = [f"There is no result yet for {counted(open_runs, 'run')}."] * bool(open_runs)
    return Publication(
        **dict(findings),
        draft=(*early, *unfinished(companies, state.as_of)),
        companies=companies,
        copies={
            id: Copy(original=each.hash, salted=each.salted, file=copy.file, preview=copy.preview)
            for id, each in state.exhibits.items()
            if (copy := state.publishing.approved.get(id))
        },
        set_ups=plan.agents,
        tasks=tuple(
            TaskFindings(
                **{key: getattr(task, key) for key in ("id", "prompt", "mode", "passes", "script")},
                title=task.title or task.id,
                rules=tuple(f"{rule}{' (soft)' * (not rule.hard)}" for rule in task.rules),
            )
            for task in plan.tasks
        ),
        script=plan.replies,
        conduct=plan.conduct,
        limits=tuple(_limits(findings, len(plan.tasks))),
    )


def _limits(findings: AuditFindings, tasks: int) -> Iterator[str]:
    yield (
        f"The audit has only {counted(tasks, 'task')}. One run can move a score a long way, so "
        "read the counts, and take no small difference for a ranking."
    )
    yield "A single tester made the runs, by hand and from one place. Others may see other things."
    yield "The agents use different stores, whose stock and prices differ."
    first, last = findings.first_day, findings.last_day
    days = "" if not first else f", {first}" if first == last else f", {first} to {last}"
    yield f"The results hold for the dates of the runs only{days}. Agents change without notice."
    yield (
        'A run marked "would have bought" was declined at the last screen, so nothing is known of '
        "what would have been charged or delivered."
    )
    yield (
        "Exact totals and tax would show where the tester lives, so they are withheld. A total is "
        "given as under its cap, which a total equal to an 'or less' cap is too, or as over it by "
        "an amount rounded up to a whole unit."
    )


def _private_parts(state: AuditState) -> dict[str, Any]:
    records = {}
    for run in state.runs():
        if run.attempts and (record := (attempt := run.scored or run.attempts[-1]).record):
            rulings = rulings_on(run, record, attempt) if record.cart else ()
            seen = {each.number: each.seen for each in rulings if each.seen}
            records[run.id] = PrivateRun(record=record, seen=seen)
    originals = {
        id: PrivateFile(name=each.name, file=each.file, salt=each.salt)
        for id, each in state.originals.items()
    }
    return {"warning": PRIVATE_VIEW, "records": records, "originals": originals}
