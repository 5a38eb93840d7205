"""The models that a study calls, and how each is reached."""

from answerprobe.calling.settings import (
    AssistantConnection,
    Connection,
    RunSettings,
    assistant_mistakes,
)
from answerprobe.errors import InputError
from answerprobe.providers.conditions import Conditions
from answerprobe.questions.plan.assemble import Setup
from answerprobe.questions.plan.model import Plan
from answerprobe.questions.plan.scoring import as_assistant
from answerprobe.questions.state.study import QuestionState


def callees(plan: Plan) -> list[Conditions]:
    return [each for each in plan.assistants if each.access == "api"] + plan.scoring_models()


def settings_for(
    plan: Plan, setup: Setup, study: QuestionState, proposed: dict[str, Connection]
) -> RunSettings:
    """An amendment file's connection settings hold until the study file has the same entry."""
    written = {each.id: each for each in callees(setup.plan)}
    amended = {
        id: Connection(**fields)
        for each in study.amendments
        for id, fields in (each.amendment.settings or {}).items()
    } | proposed
    connections = []
    for callee in callees(plan):
        if callee.id in amended and written.get(callee.id) != callee:
            own = amended[callee.id]
        else:
            own = setup.settings.connection(callee.id) if callee.id in written else Connection()
        assistant = as_assistant(callee, own)
        for field, message in assistant_mistakes(assistant, setup.collection):
            raise InputError(f"{setup.name}, as amended: assistant {callee.id}: {field}: {message}")
        reached = assistant.connection(setup.collection)
        connections.append(AssistantConnection(assistant=callee.id, **dict(reached)))
    return setup.settings.model_copy(update={"connections": tuple(connections)})
