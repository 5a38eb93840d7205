"""What the shared commands need to know of the checkout method."""

from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from importlib.resources import files
from typing import Any, ClassVar

from answerprobe.archive import Entry
from answerprobe.lifecycle.verification import Verification
from answerprobe.rendering.document import Document
from answerprobe.rendering.page import Evidence
from answerprobe.shopping import rulings
from answerprobe.shopping.checkout import checks, readiness, scoring, tables
from answerprobe.shopping.checkout.contract.agents import Baseline, label_of
from answerprobe.shopping.checkout.contract.plan import CheckoutPlan, Settings
from answerprobe.shopping.checkout.findings import CheckoutFindings, compute
from answerprobe.shopping.checkout.records import Inspection, Result, Run, Sitting
from answerprobe.shopping.checkout.report.document import document_of
from answerprobe.shopping.checkout.report.exhibits import evidence_of
from answerprobe.shopping.checkout.scoring.outcome import result_of
from answerprobe.shopping.checkout.state import CheckoutBooks
from answerprobe.shopping.evidence import Stored
from answerprobe.shopping.method import Method, Told
from answerprobe.shopping.setup import Setup
from answerprobe.terminal import counted


class CheckoutMethod(Method[CheckoutPlan, CheckoutBooks]):
    books = CheckoutBooks
    settings = Settings
    rules: ClassVar = {"cart": rulings.VERSION, "outcome": scoring.VERSION, "checks": checks.RULES}
    columns = tables.COLUMNS

    def starter(self, name: str) -> dict[str, str]:
        text = files(__package__).joinpath("starter.toml").read_text("utf-8")
        return {f"{name}.toml": text.replace("$name", name)}

    def forecast(
        self, setup: Setup[CheckoutPlan], plan: CheckoutPlan, books: CheckoutBooks | None
    ) -> Told:
        readiness.require_sound_setup(plan, setup)
        kind = "a sandbox, where orders pass" if plan.stop_gate.sandbox else "no order can pass"
        yield "shop", f"{plan.shop.url or 'the demo shop, on loopback'}; {kind}"
        yield "agents", ", ".join(map(label_of, plan.agents))
        runs = sum(each.task.repeats for each in plan.contracts())
        yield "a round", f"{counted(runs, 'run')} of {counted(len(plan.tasks), 'task')}"
        if books and books.rounds:
            due = sum(1 for _ in books.rounds[-1].due(plan, retry_failed=False))
            yield "still to run", f"{due} in round {len(books.rounds)}"
        if not any(isinstance(agent, Baseline) for agent in plan.agents):
            yield "note", "With no baseline as the control, most causes will be inconclusive."
        for fixture in (each for each in plan.fixtures if not each.holds_at(datetime.now(UTC))):
            yield "note", f"A run on {fixture.id} now is outside its window, and would be excluded."
        yield from (("needs", each) for each in readiness.wants(plan, setup.path.parent))

    def effect(self, books: CheckoutBooks, plan: CheckoutPlan) -> Told:
        if books.rounds:
            round, bases = books.rounds[-1], {each.basis for each in plan.contracts()}
            apart = sum(basis not in bases for basis, _ in round.latest)
            due = sum(1 for _ in round.due(plan, retry_failed=False))
            yield "runs", f"in round {round.number}, {apart} are set apart and {due} are to be made"

    def findings(self, books: CheckoutBooks, private: bool) -> CheckoutFindings:
        return compute(books, private)

    def document(self, books: CheckoutBooks, private: bool) -> Document:
        return document_of(books, compute(books, private))

    def exhibits(self, books: CheckoutBooks, private: bool) -> Evidence:
        return evidence_of(books)

    def rows(self, books: CheckoutBooks, table: str, private: bool) -> Iterator[dict[str, Any]]:
        return tables.rows(books, table)

    def files(self, books: CheckoutBooks, private: bool) -> Iterable[Stored]:
        runs = (each.run for round in books.rounds for each in round.attempts)
        return dict.fromkeys(file for run in runs for file in run.files(private))

    def derive_again(self, books: CheckoutBooks, entry: Entry, done: Verification) -> None:
        if entry.kind not in ("result", "inspection"):
            return
        if books.rules != self.rules:
            done.unchecked.append("Some results came from other rules than this release has.")
            return
        if entry.kind == "inspection":
            kept = books.payload(entry, Inspection)
            holds = kept.results == (checks.judge(kept.seen) if kept.seen else ())
        else:
            kept_result = books.payload(entry, Result)
            holds = books.unscored is not None and result_of(*books.unscored) == kept_result
        if not holds:
            raise books.archive.damaged(f"entry {entry.seq} does not follow from its record")
        done.verdicts += 1

    def bundle_page(self) -> str:
        return (
            "The evidence holds each step's screenshot, DOM, accessibility tree and fetched "
            "responses, and each call to a model. Playwright traces and the output of outside "
            "agents can hold cookies, so only a private bundle has them."
        )

    def tell(self, books: CheckoutBooks, entry: Entry) -> str | None:
        match entry.kind:
            case "sitting":
                sitting = books.payload(entry, Sitting)
                return f"round {sitting.round}, on {sitting.shop} in Chromium {sitting.browser}"
            case "inspection":
                results = books.payload(entry, Inspection).results
                return counted(sum(each.outcome == "finding" for each in results), "finding")
            case "run":
                outcome = books.payload(entry.seq + 1, Result).outcome
                return f"{books.payload(entry, Run).id}: {outcome}"
        return None


METHOD = CheckoutMethod()
