"""Try a few of a study's calls in an archive of their own, before it is registered."""

import math
from collections import Counter
from contextlib import suppress
from dataclasses import replace

from answerprobe.archive import digest
from answerprobe.calling.control import Control
from answerprobe.errors import InputError
from answerprobe.lifecycle.state import NotRegisteredError
from answerprobe.lifecycle.study import OpenStudy
from answerprobe.questions.collect.progress import Progress
from answerprobe.questions.plan.model import Pilot, Plan
from answerprobe.questions.plan.questionsets import Question
from answerprobe.questions.running import OpenQuestions, Run, Session
from answerprobe.questions.state.pilots import pilot_path, pilot_paths


def run_pilot(
    opened: OpenQuestions, calls: int, progress: Progress, control: Control | None = None
) -> Run:
    setup = opened.setup
    if not isinstance(calls, int) or isinstance(calls, bool) or calls < 1:
        raise InputError("A pilot needs a whole number of calls, from 1 up.")
    with suppress(NotRegisteredError), opened.reading() as state:
        raise InputError(
            f"The study was registered on {state.registered_at:%Y-%m-%d}, so every answer from now "
            "on belongs in its archive, and no pilot can be run. Run the study, or amend it."
        )
    archive = pilot_path(setup.archive, max(pilot_paths(setup.archive), default=0) + 1)
    plan = _pilot_plan(setup.plan, calls)
    own = replace(setup, plan=plan, archive=archive, timestamp_authority=None)
    run = Session(OpenStudy(opened.method, own), progress, control).run(retry_failed=False)
    progress.say(f"The pilot is in {archive}, which `report` and `export` take like a study.")
    return run


def _pilot_plan(plan: Plan, calls: int) -> Plan:
    if not (assistants := tuple(each for each in plan.assistants if each.access == "api")):
        raise InputError('A pilot makes calls, and every assistant has access = "manual".')
    questions = sum(len(each.questions) for each in plan.questionsets)
    calls = min(calls, whole := questions * plan.repeats)
    chosen = _spread(plan, min(calls, questions))
    sets = (
        each.model_copy(update={"questions": kept})
        for each in plan.questionsets
        if (kept := tuple(q for q in each.questions if (each.language, q.id) in chosen))
    )
    return plan.changed(
        pilot=Pilot(calls=calls, whole=whole),
        assistants=assistants,
        questionsets=tuple(sets),
        repeats=math.ceil(calls / questions),
        primary=None,
    )


def _spread(plan: Plan, count: int) -> set[tuple[str, str]]:
    """Choose in proportion to languages, facts and tags, and about as many subjects as can be.

    No seed enters, so that a pilot after an edit of the wording asks the same questions.
    """

    def place(asked: tuple[str, Question]) -> tuple[object, ...]:
        language, question = asked
        facts = [(f.kind, f.label) for f in map(plan.fact_by_id.__getitem__, question.facts)]
        return language, facts, sorted((question.tags or {}).items()), digest(question.id)

    def subjects(asked: tuple[str, Question]) -> list[str]:
        return [plan.fact_by_id[fact].cluster for fact in asked[1].facts]

    ordered, used, chosen = sorted(plan.questions(), key=place), Counter[str](), set()
    for n in range(count):
        stretch = ordered[n * len(ordered) // count : (n + 1) * len(ordered) // count]
        # From its middle outwards, so that a few questions at an end are not favoured.
        middle = len(stretch) // 2
        central = (stretch[at] for at in sorted(range(len(stretch)), key=lambda i: abs(i - middle)))
        asked = min(central, key=lambda each: sum(used[s] for s in subjects(each)))
        used.update(subjects(asked))
        chosen.add((asked[0], asked[1].id))
    return chosen
