"""The tidy tables that `export` writes."""

from collections.abc import Callable, Iterator
from typing import Any, get_args

from answerprobe.shopping.checkout.contract.agents import is_scripted
from answerprobe.shopping.checkout.records import Phase, Run
from answerprobe.shopping.checkout.state import CheckoutState

Row = dict[str, Any]

_RUN = ("run", "round", "task", "agent", "repeat")
COLUMNS = {
    "runs": (
        *_RUN,
        *("scripted", "counted", "fixture", "fixture_version", "started_at"),
        *("outcome", "exclusion", "cause", "reason", "ending", "words", "steps", "retries", "ms"),
        *(f"{phase}_ms" for phase in get_args(Phase)),
        *("layout_shift", "blocked", "end_url", "total", "left_behind", "trace"),
        *("orders_before", "orders_after"),
    ),
    "steps": (
        *_RUN,
        *("step", "at_ms", "url", "action", "problem", "retry"),
        *("x", "y", "width", "height", "moved", "screenshot", "dom", "tree", "messages"),
    ),
    "assertions": (*_RUN, "step", "name", "hard", "result", "detail"),
    "responses": (*_RUN, "step", "method", "url", "kind", "status", "sent_ms", "ms", "body"),
    "console": (*_RUN, "at_ms", "level", "text"),
    "gate": (
        *_RUN,
        "at",
        "method",
        "url",
        "blocked",
        "orders",
        "status",
        "failure",
        "step",
        "needs",
    ),
    "calls": (
        *_RUN,
        "step",
        "status",
        "ms",
        "input_tokens",
        "output_tokens",
        "request",
        "response",
    ),
    "checks": ("round", "check", "subject", "outcome", "detail", "unmade"),
}


def rows(state: CheckoutState, table: str) -> Iterator[Row]:
    """Yield each row with all of its table's columns. A file is given by its name as evidence."""
    for row in {"runs": _runs, "checks": _checks}.get(table, _parts(table))(state):
        cells = ((column, row.get(column)) for column in COLUMNS[table])
        yield {column: _cell(value) for column, value in cells}


def _cell(value: Any) -> Any:
    return value["hash"].removeprefix("sha256:") + value["suffix"] if type(value) is dict else value


def _names(run: Run) -> Row:
    return {"run": run.id} | {key: getattr(run, key) for key in _RUN[1:]}


def _runs(state: CheckoutState) -> Iterator[Row]:
    for round in state.rounds:
        blames, contracts = state.blames(round), list(state.plan_for(round).contracts())
        bases = {each.basis for each in contracts}
        for each in round.attempts:
            run, cart, blame = each.run, each.run.end.cart, blames.get(each)
            yield {
                **run.model_dump(mode="json", exclude={"steps", "console", "crossings"}),
                **_names(run),
                **each.result.payload(),
                **(blame._asdict() if blame else {}),
                **{f"{phase}_ms": ms for phase, ms in run.phases.items()},
                "scripted": is_scripted(run.profile),
                "counted": each in blames and each.contract.basis in bases,
                "ending": run.ending.kind,
                "words": run.ending.words,
                "steps": len(run.steps),
                "retries": run.retries,
                "ms": run.ms,
                "blocked": sum(bool(crossing.blocked) for crossing in run.crossings),
                "end_url": run.end.url,
                "total": cart and cart.payload().get("total"),
                "orders_before": run.orders and run.orders.before,
                "orders_after": run.orders and run.orders.after,
            }
        for contract, repeat in round.due(state.plan_for(round), retry_failed=False):
            if (contract.basis, repeat) in round.latest:
                continue
            names = (round.number, contract.task.id, contract.agent.id, repeat)
            yield dict(zip(_RUN, ("/".join(map(str, names)), *names), strict=True)) | {
                "scripted": is_scripted(contract.agent),
                "counted": False,
                "outcome": "not_run",
            }


def _checks(state: CheckoutState) -> Iterator[Row]:
    for round in state.rounds:
        inspection = round.inspection(state.plan_for(round))
        for result in inspection.results if inspection else ():
            yield {"round": round.number} | result.payload() | {"unmade": bool(result.unmade)}


def _parts(table: str) -> Callable[[CheckoutState], Iterator[Row]]:
    def of(state: CheckoutState) -> Iterator[Row]:
        for each in (each for round in state.rounds for each in round.attempts):
            finals = [assertion.payload() for assertion in each.result.assertions]
            for part in (*_within(each.run, table), *(finals if table == "assertions" else ())):
                yield _names(each.run) | part

    return of


def _within(run: Run, table: str) -> Iterator[Row]:
    if table == "steps":
        for number, step in enumerate(run.steps, 1):
            target, action = step.target.payload() if step.target else {}, step.action
            own = {"step": number, "action": action and str(action)}
            own["messages"] = "\n".join(step.sight.messages or ()) or None
            yield step.payload() | step.sight.payload() | target | own
    elif table == "assertions":
        for number, step in enumerate(run.steps, 1):
            yield from ({"step": number} | each.payload() for each in step.assertions)
    elif table == "responses":
        for number, sight in enumerate(run.sights, 1):
            yield from ({"step": number} | each.payload() for each in sight.responses)
    else:
        parts = {"console": run.console, "gate": run.crossings, "calls": run.calls}
        yield from (each.payload() for each in parts[table])
