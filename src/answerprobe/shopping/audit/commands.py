"""`init` and `check` for an audit. A tester makes its runs, so it has no `run`."""

from collections import Counter
from datetime import UTC, datetime
from typing import Any

from answerprobe.errors import InputError
from answerprobe.lifecycle.commands import RunOptions, RunSummary
from answerprobe.lifecycle.entries import Labelled
from answerprobe.lifecycle.setup import METHODS
from answerprobe.lifecycle.study import OpenStudy
from answerprobe.shopping.audit.extras import rules_in_words
from answerprobe.shopping.audit.method import METHOD
from answerprobe.shopping.audit.plan import AuditPlan
from answerprobe.shopping.audit.publishing import guard
from answerprobe.shopping.audit.secrets import require_sound_secrets
from answerprobe.shopping.audit.slots import slots_of
from answerprobe.shopping.audit.starter import starter_files
from answerprobe.shopping.audit.state import AuditState
from answerprobe.shopping.method import ShoppingCommands
from answerprobe.shopping.rules import Total
from answerprobe.shopping.setup import ShoppingSetup
from answerprobe.terminal import counted


class AuditCommands(ShoppingCommands):
    method = METHOD
    FIRST = "audit next"

    def files(self, name: str) -> dict[str, str]:
        return starter_files(name)

    def run(self, study: OpenStudy[Any, Any], options: RunOptions) -> RunSummary:
        raise InputError(f"{study.file or study.archive} is {METHODS['audit']}.")

    def forecast(self, setup: ShoppingSetup[AuditPlan], state: AuditState | None) -> Labelled:
        plan = state.plan if state else setup.plan
        if state is None:
            guard.require_public_files(setup)
        require_sound_secrets(setup)
        slots, today = list(slots_of(plan)), plan.window.day_of(datetime.now(UTC))
        real = [slot for slot in slots if slot.mode == "real"]
        size = f"{counted(len(plan.agents), 'agent')}, {counted(len(plan.tasks), 'task')}"
        yield (
            "runs",
            f"{len(slots):,} ({size}): {len(real):,} real, {len(slots) - len(real):,} screen",
        )
        if real:
            caps = [[r for r in slot.task.rules if isinstance(r, Total)] for slot in real]
            sums: Counter[str] = Counter()
            for cap in (min(each, key=lambda rule: rule.amount) for each in caps if each):
                sums.update({cap.currency: cap.amount})
            amounts = [f"caps that add up to {sum} {currency}" for currency, sum in sums.items()]
            amounts += [f"{counted(caps.count([]), 'run')} with no cap"] * ([] in caps)
            yield "real orders", "; ".join(amounts)
        yield (
            "window",
            f"{plan.window}{'' if plan.window.holds(today) else '. Today is outside it'}",
        )
        yield "replies", f"at most {plan.replies.limit} after the prompt"
        for task in plan.tasks:
            said = (rule if hard else f"{rule} (soft)" for rule, hard in rules_in_words(task))
            yield task.id, "; ".join(said)


COMMANDS = AuditCommands()
