"""Work through a round: check the shop, then make each run that is due and archive it."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from threading import Event

from answerprobe.calling.network import tls_context
from answerprobe.errors import InputError
from answerprobe.shopping.checkout.contract.agents import Baseline
from answerprobe.shopping.checkout.contract.plan import CheckoutPlan, Contract, Settings
from answerprobe.shopping.checkout.demo import demo_shop
from answerprobe.shopping.checkout.driving.adapter import load_adapter
from answerprobe.shopping.checkout.driving.vault import Vault
from answerprobe.shopping.checkout.gate import Gate, open_gate
from answerprobe.shopping.checkout.records import Sitting, Start
from answerprobe.shopping.checkout.scoring.outcome import result_of
from answerprobe.shopping.checkout.state import CheckoutState, Round
from answerprobe.shopping.setup import ShoppingSetup


def sit(
    state: CheckoutState,
    setup: ShoppingSetup[CheckoutPlan],
    *,
    new_round: bool,
    retry_failed: bool,
    tell: Callable[[str], None],
    stopping: Event,
) -> None:
    """Once `stopping` is set, end the run in hand and empty its cart."""
    plan, settings, folder = state.plan, setup.settings, setup.path.parent
    round, due, inspects = _work(state, new_round, retry_failed)
    _require_same_shop(round, settings)
    if round.strays:
        tell(f"Round {round.number} was stopped, because the number of the shop's orders rose.")
        return
    if not (due or inspects):
        tell(f"Round {round.number} is complete. After a fix, run it again with --new-round.")
        return
    for agent in {each.agent.id: each.agent for each, _ in due}.values():
        if not isinstance(agent, Baseline):
            from answerprobe.shopping.checkout.agents import prepare

            prepare(agent, tell)
    vault = Vault(plan, state.evidence)
    with _opened(plan, settings, folder) as (gate, url, control_url):
        # Only now, since the gate says how to install Playwright if it is missing.
        from answerprobe.shopping.checkout.driving import inspecting, running
        from answerprobe.shopping.checkout.driving.counting import OrderWatch
        from answerprobe.shopping.checkout.driving.session import Rig
        from answerprobe.shopping.checkout.driving.shop import Shop

        shop = Shop(
            plan=plan,
            settings=settings,
            url=url,
            control_url=control_url,
            adapter=load_adapter(plan, folder),
            secrets=vault.secrets,
            tls=tls_context(settings.extra_ca and folder / settings.extra_ca),
        )
        kept = settings.model_dump(mode="json", exclude={"chromium", "extra_ca"})
        sitting = Sitting(round=round.number, browser=gate.version, shop=url, settings=kept)
        state.append([sitting.draft()])
        watch = OrderWatch(state, shop)
        if inspects and watch.may_go_on():
            tell(f"Round {round.number}: checking the shop")
            inspection = inspecting.inspect(round.number, gate, shop, watch.count)
            state.append([vault.cleaned(inspection).draft()])
        rig = Rig(shop, vault, folder, stopping)
        for count, (contract, repeat) in enumerate(due, 1):
            if stopping.is_set() or not watch.may_go_on():
                return
            names = {"task": contract.task.id, "agent": contract.agent.id}
            start = Start(round=round.number, repeat=repeat, **names)
            state.append([start.draft()])
            run = running.make_run(start, contract, gate, rig, watch.count)
            result = result_of(contract, run)
            state.writer.keep([run.draft(), result.draft()])
            state.catch_up()
            tell(f"Run {count} of {len(due)}, {run.id}: {result.outcome}")


def has_work(state: CheckoutState, *, new_round: bool, retry_failed: bool) -> bool:
    round, due, inspects = _work(state, new_round, retry_failed)
    return bool(due or inspects) and not round.strays


def _work(
    state: CheckoutState, new_round: bool, retry_failed: bool
) -> tuple[Round, list[tuple[Contract, int]], bool]:
    """Return the round to work on, its runs that are due, and whether to check the shop."""
    plan, round = state.plan, state.rounds[-1] if state.rounds else None
    if round is None or new_round:
        round = Round(len(state.rounds) + 1, state.as_of, plan)
    inspection = round.inspection(plan)
    lacks_checks = not inspection or (retry_failed and not inspection.was_made)
    return round, list(round.due(plan, retry_failed)), bool(plan.product_page) and lacks_checks


def _require_same_shop(round: Round, settings: Settings) -> None:
    earlier = round.sittings[-1].settings["demo_defects"] if round.sittings else None
    if earlier is not None and set(earlier) != set(settings.demo_defects):
        raise InputError(
            f"Round {round.number} was run with other demo_defects, and a round is of one shop. "
            "Start another with --new-round."
        )


@contextmanager
def _opened(
    plan: CheckoutPlan, settings: Settings, folder: Path
) -> Iterator[tuple[Gate, str, str]]:
    """Yield the gate, the shop's address and that for its fixtures."""
    with ExitStack() as stack:
        if plan.shop.url:
            url, control_url = plan.shop.url, plan.shop.control_url or plan.shop.url
        else:
            demo = stack.enter_context(demo_shop(defects=settings.demo_defects))
            url, control_url = demo.url, demo.control_url
        chromium, extra_ca = settings.chromium, settings.extra_ca and folder / settings.extra_ca
        # A bare name is looked up on PATH.
        chromium = folder.absolute() / chromium if chromium and chromium.parent.name else chromium
        rules = plan.stop_gate.naming(url)
        gate = stack.enter_context(open_gate(rules, chromium=chromium, extra_ca=extra_ca))
        yield gate, url, control_url
