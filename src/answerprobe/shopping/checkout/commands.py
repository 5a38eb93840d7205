"""`init`, `check` and `run` for a checkout study."""

from datetime import UTC, datetime
from importlib import resources
from typing import Any

from answerprobe.lifecycle.commands import RunOptions, RunSummary
from answerprobe.lifecycle.entries import Labelled
from answerprobe.lifecycle.plans import require_no_secrets
from answerprobe.lifecycle.study import OpenStudy
from answerprobe.shopping.checkout import readiness
from answerprobe.shopping.checkout.contract.agents import Baseline, label_of
from answerprobe.shopping.checkout.contract.plan import CheckoutPlan
from answerprobe.shopping.checkout.driving.adapter import load_adapter
from answerprobe.shopping.checkout.method import METHOD
from answerprobe.shopping.checkout.report.gate import alarm
from answerprobe.shopping.checkout.state import CheckoutState
from answerprobe.shopping.checkout.study import Checkout
from answerprobe.shopping.method import ShoppingCommands
from answerprobe.shopping.setup import ShoppingSetup
from answerprobe.terminal import counted, say

_UNCOUNTED = "not counted; add [shop.orders], or the report can say only what the gate saw"
_STOPPED = "Stopped. Each finished run is kept, and `run` without --new-round goes on from there."
_STRICT = (
    "--strict: not every run passed, a check could not be made, or the shop has a finding or a "
    "cart left behind."
)


class CheckoutCommands(ShoppingCommands):
    method = METHOD

    def files(self, name: str) -> dict[str, str]:
        text = resources.files(__package__).joinpath("starter.toml").read_text("utf-8")
        return {f"{name}.toml": text.replace("$name", name)}

    def run(self, study: OpenStudy[CheckoutState, Any], options: RunOptions) -> RunSummary:
        checkout = Checkout(study)
        try:
            findings = checkout.run(
                new_round=options.new_round, retry_failed=options.retry_failed, progress=say
            )
        except KeyboardInterrupt:
            return RunSummary(report="", advice=[_STOPPED], succeeded=False)
        advice = [f'For the timeline of each run: answerprobe report "{study.file}" -o report.html']
        round = findings.rounds[-1]
        if any(e.pass_rate.excluded for e in round.agents) or any(
            e.unmade for e in round.shop_checks
        ):
            advice.insert(0, "To make excluded runs and checks again, run with --retry-failed.")
        if stopped := alarm(round):
            advice = [stopped]
        elif options.strict and not findings.passed:
            advice.append(_STRICT)
        succeeded = not stopped and (findings.passed or not options.strict)
        return RunSummary(report=checkout.report(), advice=advice, succeeded=succeeded)

    def forecast(self, setup: ShoppingSetup[CheckoutPlan], state: CheckoutState | None) -> Labelled:
        plan = state.plan if state else setup.plan
        require_no_secrets(setup.name, [plan], state.plans if state else ())
        readiness.require_sound_setup(plan, setup)
        readiness.require_passable(plan)
        kind = "only reads and the writes in `allow` pass"
        kind = "a sandbox, where orders pass" if plan.stop_gate.sandbox else kind
        yield "shop", f"{plan.shop.url or 'the demo shop, on loopback'}; {kind}"
        is_counted = plan.shop.orders or "count_orders" in load_adapter(plan, setup.path.parent)
        yield "orders", "counted before and after each run" if is_counted else _UNCOUNTED
        yield from (("note", each) for each in readiness.unnamed_mutations(plan))
        yield "agents", ", ".join(map(label_of, plan.agents))
        runs = sum(each.task.repeats for each in plan.contracts())
        yield "a round", f"{counted(runs, 'run')} of {counted(len(plan.tasks), 'task')}"
        if state and state.rounds:
            due = sum(1 for _ in state.rounds[-1].due(plan, retry_failed=False))
            yield "still to run", f"{due} in round {len(state.rounds)}"
        if not any(isinstance(agent, Baseline) for agent in plan.agents):
            yield "note", "With no baseline as the control, most causes will be inconclusive."
        for fixture in (each for each in plan.fixtures if not each.holds_at(datetime.now(UTC))):
            yield "note", f"A run on {fixture.id} now is outside its window, and would be excluded."
        yield from (("needs", each) for each in readiness.wants(plan, setup.path.parent))


COMMANDS = CheckoutCommands()
