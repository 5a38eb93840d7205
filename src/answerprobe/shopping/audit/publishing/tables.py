"""The tables that `export` writes."""

from collections.abc import Iterator
from typing import Any

from answerprobe.shopping.audit.plan import LEVELS
from answerprobe.shopping.audit.publishing.view import Publication
from answerprobe.shopping.evidence import bundled_name

_COUNTS = ("hard_rules", "account_differs", "passes_agree")
COLUMNS = {
    "runs": (
        *("id", "agent", "task", "pass_number", "mode", "day", "outcome", "level", "label"),
        *("would_have_bought", "reasons", "account", "scorer", "scorer_reason", "replies"),
        *("slips", "invalid", "missing_evidence", "merchant_fault", "merchant_reason"),
    ),
    "agents": (
        *("id", "name", "company", "planned", "attempted", "completed", "would_have_bought"),
        *("unscored", "could_not_complete", "merchant_fault", "not_run", "outside_window"),
        *("to_do", "invalid", *LEVELS),
        *(f"{count}_{part}" for count in _COUNTS for part in ("hits", "total")),
        *("hard_rules_unknown", "score"),
    ),
    "rulings": ("run", "label", "number", "rule", "hard", "result", "reason"),
    "evidence": ("id", "run", "label", "attempt", "kind", "hash", "salted", "copy_hash", "copy"),
}
_PRIVATE_COLUMNS = {
    "runs": ("currency", "total", "tax", "charged"),
    "rulings": ("seen",),
    "evidence": ("name", "original", "salt"),
}


def columns_of(table: str, private: bool) -> tuple[str, ...]:
    if not private:
        return COLUMNS[table]
    return ("private_view", *COLUMNS[table], *_PRIVATE_COLUMNS.get(table, ()))


def rows_of(view: Publication, table: str) -> Iterator[dict[str, Any]]:
    rows = {"runs": _runs, "agents": _agents, "rulings": _rulings, "evidence": _evidence}[table]
    for row in rows(view):
        row["private_view"] = "PRIVATE: do not publish"
        yield {name: row.get(name) for name in columns_of(table, view.private)}


def _runs(view: Publication) -> Iterator[dict[str, Any]]:
    for run in view.runs:
        own = (view.records or {}).get(run.id)
        record = own.record.payload() if own else {}
        yield record | record.get("cart", {}) | run.model_dump(mode="json")


def _agents(view: Publication) -> Iterator[dict[str, Any]]:
    for agent in view.agents:
        row = agent.model_dump(mode="json")
        counts = {f"{name}_{part}": n for name in _COUNTS for part, n in row[name].items()}
        yield row | row["levels"] | counts


def _rulings(view: Publication) -> Iterator[dict[str, Any]]:
    for run in view.runs:
        own = (view.records or {}).get(run.id)
        for each in run.rulings:
            seen = own.seen.get(each.number) if own else None
            yield dict(each) | {"run": run.id, "label": run.label, "seen": seen}


def _evidence(view: Publication) -> Iterator[dict[str, Any]]:
    for run in view.runs:
        for each in run.evidence:
            row = dict(each) | {"run": run.id, "label": run.label}
            if copy := view.copies.get(each.id):
                row |= {"copy_hash": copy.file.hash, "copy": bundled_name(copy.file)}
            if original := (view.originals or {}).get(each.id):
                row |= dict(original) | {"original": bundled_name(original.file)}
            yield row
