"""Hold an author's files to the plan in force: the registered one, as amended."""

from dataclasses import replace
from pathlib import Path

from answerprobe.archive import Reader
from answerprobe.calling.settings import Assistant, AssistantConnection, Connection, RunSettings
from answerprobe.errors import InputError
from answerprobe.lifecycle.compare import Outline, require_same, with_edits
from answerprobe.lifecycle.folder import require_files
from answerprobe.lifecycle.freeze import RegisteredFile
from answerprobe.providers.conditions import Conditions
from answerprobe.questions.plan.assemble import Setup
from answerprobe.questions.plan.model import Plan
from answerprobe.questions.plan.rules import assistant_mistakes
from answerprobe.questions.scorers.judge import judge_conditions
from answerprobe.questions.state.study import Ledger


def in_force(setup: Setup, ledger: Ledger) -> Setup:
    """Return `setup` with the plan in force, or raise a PlanChangedError that names its edits."""
    require_unedited(setup, ledger, ledger.plan)
    return replace(setup, plan=ledger.plan, settings=settings_for(ledger.plan, setup, ledger, {}))


def edited_outline(setup: Setup, ledger: Ledger) -> Outline:
    """Return the plan in force with what its author has edited since it came into force."""
    written = ledger.amendments[-1].amendment.written if ledger.amendments else None
    before = Plan.model_validate(written) if written else ledger.plan
    return with_edits(ledger.plan.outline(), before.outline(), setup.plan.outline())


def require_unedited(setup: Setup, ledger: Ledger, plan: Plan) -> None:
    """Edits may only be those that `plan`, the one in force or a proposed one, has too."""
    if setup.plan == plan:
        return
    edited = with_edits(plan.outline(), ledger.plan.outline(), edited_outline(setup, ledger))
    amended = bool(ledger.amendments)
    require_same(plan.outline(), edited, setup.name, ledger.registered_at, amended=amended)


def settings_for(
    plan: Plan, setup: Setup, ledger: Ledger, proposed: dict[str, Connection]
) -> RunSettings:
    """An amendment file's connection settings hold until the study file has the same entry."""
    written = {each.id: each for each in callees(setup.plan)}
    amended = {
        id: Connection(**fields)
        for each in ledger.amendments
        for id, fields in (each.amendment.settings or {}).items()
    } | proposed
    connections = []
    for callee in callees(plan):
        if callee.id in amended and written.get(callee.id) != callee:
            own = amended[callee.id]
        else:
            own = setup.settings.connection(callee.id) if callee.id in written else Connection()
        assistant = Assistant(
            **dict(callee), **{f: getattr(own, f) for f in Connection.model_fields}
        )
        for field, message in assistant_mistakes(assistant, setup.collection):
            raise InputError(f"{setup.name}, as amended: assistant {callee.id}: {field}: {message}")
        reached = assistant.connection(setup.collection)
        connections.append(AssistantConnection(assistant=callee.id, **dict(reached)))
    return setup.settings.model_copy(update={"connections": tuple(connections)})


def amendment_files(ledger: Ledger) -> list[RegisteredFile]:
    return [each.amendment.file for each in ledger.amendments]


def is_mid_amendment(ledger: Ledger) -> bool:
    """An amendment's file is written after its entries, and its findings after the file."""
    return ledger.last.kind in ("amendment", "rereading")


def require_amendment_files(archive: Reader, ledger: Ledger, folder: Path) -> None:
    files = amendment_files(ledger)[: -1 if is_mid_amendment(ledger) else None]
    require_files(archive, folder, files)


def callees(plan: Plan) -> list[Conditions]:
    judge = [judge_conditions(plan.judge)] if plan.judge else []
    return [each for each in plan.assistants if each.access == "api"] + judge
