"""The audit's part in `init`, `check`, `register`, `amend`, `verify` and `log`."""

import secrets
from collections import Counter
from collections.abc import Iterator
from datetime import UTC, datetime

from answerprobe.archive import Draft, Entry, sha256
from answerprobe.errors import InputError
from answerprobe.lifecycle.verification import Verification
from answerprobe.shopping.audit import checking, entries
from answerprobe.shopping.audit.plan import AuditPlan
from answerprobe.shopping.audit.recording import results_due
from answerprobe.shopping.audit.run_findings import SLIPS
from answerprobe.shopping.audit.secrets import SUFFIX, read_secrets
from answerprobe.shopping.audit.slots import id_in, slots_of
from answerprobe.shopping.audit.starter import starter_files
from answerprobe.shopping.audit.state import AuditBooks
from answerprobe.shopping.method import Method, Told
from answerprobe.shopping.rules import Total
from answerprobe.shopping.setup import Setup
from answerprobe.terminal import counted


class Bookkeeping(Method[AuditPlan, AuditBooks]):
    books = AuditBooks
    rules = checking.RULES

    def starter(self, name: str) -> dict[str, str]:
        return starter_files(name)

    def forecast(self, setup: Setup[AuditPlan], plan: AuditPlan, books: AuditBooks | None) -> Told:
        _require_no_secrets(setup)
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
            yield task.id, "; ".join(f"{rule}{' (soft)' * (not rule.hard)}" for rule in task.rules)

    def registered_with(self, setup: Setup[AuditPlan]) -> Iterator[Draft]:
        _require_no_secrets(setup)
        seed = read_secrets(setup.path).seed or secrets.token_hex(16)
        yield entries.Seed(seed=seed).draft()
        yield entries.SeedHash(hash=sha256(seed.encode())).draft()

    def effect(self, books: AuditBooks, plan: AuditPlan) -> Told:
        old, new = books.slots[-1], {slot.key: slot for slot in slots_of(plan)}
        made = [run for run in books.runs() if run.attempts]
        kept = [run for run in made if run.key in new]
        days = [run.result.day for run in kept if run.result and run.result.day]
        moves = Counter((books.plan.window.holds(day), plan.window.holds(day)) for day in days)
        counts = {
            "to do": (len(new.keys() - old.keys() - books.attempts.keys()), "new"),
            "set aside": (len(made) - len(kept), "recorded"),
            "scored again": (sum(run.basis != new[run.key].basis for run in kept), "recorded"),
            "now counted": (moves[False, True], "recorded"),
            "now outside": (moves[True, False], "recorded"),
        }
        return [(label, counted(n, f"{sort} run")) for label, (n, sort) in counts.items() if n]

    def pending(self, books: AuditBooks) -> Iterator[Draft]:
        return results_due(books)

    def derive_again(self, books: AuditBooks, entry: Entry, done: Verification) -> None:
        checking.derive_again(books, entry, done)

    def tell(self, books: AuditBooks, entry: Entry) -> str | None:
        told = books.read(entry)
        line = _told(told)
        slot = getattr(told, "slot", None)
        return f"{id_in(slot)}: {line}" if slot and line else line


def _require_no_secrets(setup: Setup[AuditPlan]) -> None:
    known, place = read_secrets(setup.path), setup.path.with_suffix(SUFFIX)
    if strangers := known.accounts.keys() - {agent.id for agent in setup.plan.agents}:
        raise InputError(f"{place}: accounts: the study has no agent {min(strangers)}.")
    text = setup.files[setup.path.name].decode(errors="replace").casefold()
    if known.seed and known.seed.casefold() in text:
        raise InputError(f"{setup.path} is published, and holds the seed. Remove it from there.")


def _told(told: entries.Payload | None) -> str | None:
    match told:
        case entries.SeedHash():
            return f"the sampling seed has the hash {told.hash}"
        case entries.Logged():
            parts = [told.outcome.replace("_", " "), told.reason, *map(SLIPS.get, told.slips)]
            parts += ["the replacement"] * (told.attempt == 2)
            parts += [f"corrected: {told.correction}"] * bool(told.correction)
            return "; ".join(dict.fromkeys(filter(None, parts)))
        case entries.Decision():
            return f"decided by {told.scorer}"
        case entries.Addendum():
            return f"on {told.checked}, {'something' if told.recurring else 'nothing'} recurred"
        case entries.Listed():
            return f"{told.id}, {told.kind}, {told.hash}{' (salted)' * told.salted}"
        case entries.Result() if told.level or told.awaiting:
            return "; ".join([told.level or "no level yet", *told.reasons])
        case entries.Sample():
            return f"{len(told.slots)} of {told.among} runs, drawn with the seed {told.seed}"
        case entries.Opinion():
            return f"{told.level}, by the second scorer {told.scorer}"
    return None
