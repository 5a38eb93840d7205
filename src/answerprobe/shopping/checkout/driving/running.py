"""Make one run, in a fresh context, and leave the cart empty."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from playwright.sync_api import Error

from answerprobe.shopping.checkout.contract.agents import Baseline, CommandAgent
from answerprobe.shopping.checkout.contract.plan import Contract
from answerprobe.shopping.checkout.contract.shop import is_at
from answerprobe.shopping.checkout.contract.tasks import Task
from answerprobe.shopping.checkout.driving import privacy
from answerprobe.shopping.checkout.driving.baseline import follow_script
from answerprobe.shopping.checkout.driving.outside import OutsideSession
from answerprobe.shopping.checkout.driving.session import Ended, Rig, Session
from answerprobe.shopping.checkout.driving.shop import Fault, Shop, first_line
from answerprobe.shopping.checkout.driving.vault import Vault
from answerprobe.shopping.checkout.gate import Crossing, Gate, Visit
from answerprobe.shopping.checkout.records import Ending, EndState, Run, Start
from answerprobe.shopping.evidence import Stored


@contextmanager
def visiting(gate: Gate, shop: Shop, task: Task, *, cdp: bool = False) -> Iterator[Visit]:
    """Open a context as the task's shopper has it."""
    with gate.visit(cdp=cdp, locale=task.locale, viewport=task.viewport.payload()) as visit:
        visit.context.set_default_timeout(1000 * shop.settings.timeout)
        yield visit


def add_cookies(visit: Visit, shop: Shop, task: Task) -> None:
    for cookie in task.cookies:
        value = shop.secrets[cookie.value_env] if cookie.value_env else cookie.value or ""
        visit.context.add_cookies([{"name": cookie.name, "value": value, "url": shop.address("/")}])


def notable(crossings: list[Crossing]) -> tuple[Crossing, ...]:
    return tuple(
        each
        for each in crossings
        if each.blocked or each.orders or each.failure or each.method not in ("GET", "HEAD")
    )


def make_run(
    start: Start, contract: Contract, gate: Gate, rig: Rig, orders_before: int | None
) -> Run:
    task, started_at = contract.task, datetime.now(UTC)
    with visiting(gate, rig.shop, task, cdp=isinstance(contract.agent, CommandAgent)) as visit:
        session = (OutsideSession if visit.cdp_url else Session)(contract, visit, rig)
        ending = _drive(session)
        ended_at = datetime.now(UTC)
        session.clock.is_held = False
        session.clock.switch("recording")
        seen = _conclude(session, rig.vault)
        session.clock.switch("interventions")
        crossings = session.crossings()
        problems = _guarded(session.empty_carts)
        if _is_cart_lost(contract, seen["end"]):
            problems.append("the cart may not be empty: it was read as empty at review")
        # Before a sandbox's clean-up, which may take the orders away.
        orders = rig.shop.orders_since(orders_before)
        problems += _guarded(lambda: visit.clean_up(rig.shop.url))
    is_signed_in = task.is_signed_in(seen=session.has_signed_in)
    run = Run(
        **start.payload(),
        **seen,
        persona=task.persona,
        prompt=task.prompt,
        fixture=contract.fixture.id,
        fixture_version=contract.fixture.version,
        profile=contract.agent,
        browser=gate.version,
        started_at=started_at,
        ended_at=ended_at,
        phases=session.clock.phases,
        steps=tuple(session.steps),
        changed_at_ms=session.changed_at_ms,
        ending=ending,
        crossings=notable(crossings + visit.crossings[len(crossings) :]),
        requests=len(visit.crossings),
        left_behind="; ".join(dict.fromkeys(filter(None, problems))) or None,
        calls=tuple(session.calls),
        output=session.output,
        orders=orders,
        signed_in=is_signed_in or None,
    )
    run = rig.vault.cleaned(run)
    return privacy.discreet_run(run, contract, rig.vault) if is_signed_in else run


def _drive(session: Session) -> Ending:
    agent = session.contract.agent
    try:
        session.context.tracing.start(snapshots=True)
        add_cookies(session.visit, session.shop, session.task)
        session.begin()
        if isinstance(agent, Baseline):
            follow_script(session)
        else:
            from answerprobe.shopping.checkout.agents import drive

            drive(session, agent)
    except Ended:
        pass
    except (Fault, Error) as error:
        return Ending(kind="fault", words=first_line(error))
    return session.ending or Ending(kind="finished")


def _conclude(session: Session, vault: Vault) -> dict[str, Any]:
    try:
        if isinstance(session, OutsideSession):
            session.take_over()
        elif session.ending and not isinstance(session.contract.agent, Baseline):
            session.refresh()
        end = session.end_state()
    except (Fault, Error) as error:
        end = EndState(url=session.page.url, error=first_line(error))
    recorder = session.recorder
    return {
        "end": end,
        "last_sight": session.last_sight(),
        "console": tuple(recorder.console),
        "layout_shift": recorder.layout_shift,
        "trace": _trace(session, vault),
    }


def _trace(session: Session, vault: Vault) -> Stored | None:
    with TemporaryDirectory() as scratch, suppress(Error):
        session.context.tracing.stop(path=Path(scratch, "trace.zip"))
        return vault.keep_trace(Path(scratch, "trace.zip"))
    return None


def _is_cart_lost(contract: Contract, end: EndState) -> bool:
    """No shop offers an empty cart for review, so the harness has seen another than the agent's."""
    return bool(end.cart and not end.cart.lines and is_at(end.url, contract.plan.shop.review.url))


def _guarded(clean_up: Callable[[], Sequence[str | None]]) -> list[str | None]:
    try:
        return list(clean_up())
    except Error as error:
        return [f"the cart may not be empty: {first_line(error)}"]
