"""Read labels that were made elsewhere."""

from collections import defaultdict

from answerprobe.errors import InputError
from answerprobe.inputs.frames import Source, table_of
from answerprobe.inputs.mistakes import Mistakes
from answerprobe.inputs.tables import Row
from answerprobe.questions.plan.rubrics import LABEL_COLUMNS
from answerprobe.questions.review.entered import Entered, opinion_of
from answerprobe.questions.state.draws import asked_facts
from answerprobe.questions.state.reviews import Reviewer
from answerprobe.questions.state.scope import Scope
from answerprobe.questions.state.slots import SlotState
from answerprobe.terminal import one_line

_NAMES = ("assistant", "question", "language", "repeat")


def read_labels(scope: Scope, source: Source, reviewer: Reviewer) -> tuple[Entered, int]:
    """Return the labels, and how many rows were skipped since their slot has no scored answer."""
    rubrics = [each.column for each in scope.plan.rubrics or ()]
    rows = _rows(source, rubrics)
    entered, mistakes, skipped = Entered(scope, reviewer, None), Mistakes(), 0
    by_name: dict[tuple[str, ...], list[SlotState]] = defaultdict(list)
    for state in scope.slots.values():
        name = _plain(state.slot.assistant.id), _plain(state.slot.question.id)
        by_name[(*name, "")].append(state)
        by_name[(*name, str(state.slot.repeat))].append(state)
    for row in rows:
        if not any(map(row.text, ("verdict", "other_claim", *rubrics))):
            continue
        try:
            state = _answer(scope, by_name, row)
            if state.score is None or state.withheld:
                skipped += 1
            else:
                entered.take(row, state.slot.id, _fact(scope, state, row), mistakes)
        except InputError as error:
            mistakes.add(row.place, None, str(error))
    mistakes.raise_any(str(source))
    return entered, skipped


def _rows(source: Source, rubrics: list[str]) -> list[Row]:
    """The header has a verdict or a rubric. If it has none, the first try says what is wrong."""
    # The table of answers has `other_language`, which is no misspelling of `other_claim`.
    known, errors = (*LABEL_COLUMNS, *rubrics, "other_language"), []
    for required in ("verdict", *rubrics):
        try:
            return list(table_of(source, known, [required]).rows)
        except InputError as error:
            errors.append(error)
    raise next((each for each in errors if "has no " not in str(each)), errors[0])


def _answer(scope: Scope, by_name: dict[tuple[str, ...], list[SlotState]], row: Row) -> SlotState:
    if id := row.text("id").lower():
        if id not in scope.slots:
            raise InputError("id: no answer in the figures has it. `export` lists the ids")
        found = [scope.slots[id]]
    elif row.text("assistant") and row.text("question"):
        found = by_name.get(
            tuple(_plain(row.text(c)) for c in ("assistant", "question", "repeat")), []
        )
    else:
        raise InputError("needs an id, or else an assistant, a question and a language")
    for column in _NAMES:
        if typed := row.text(column):
            exact = [state for state in found if _names(state)[column] == typed]
            found = exact or [s for s in found if _plain(_names(s)[column]) == _plain(typed)]
    found = [state for state in found if state.collected] or found
    if not found:
        named = (f'{c} "{one_line(row.text(c), 60)}"' for c in ("id", *_NAMES) if row.text(c))
        raise InputError(f"the plan has no answer with {', '.join(named)}")
    if len(found) > 1:
        column = "language" if len({state.slot.language for state in found}) > 1 else "repeat"
        raise InputError(f"{column}: is needed, as {len(found)} answers fit this row")
    return found[0]


def _names(state: SlotState) -> dict[str, str]:
    slot = state.slot
    named = {"assistant": slot.assistant.id, "question": slot.question.id}
    return named | {"language": slot.language, "repeat": str(slot.repeat)}


def _plain(name: str) -> str:
    return name.casefold().replace("_", "-").removesuffix(".0")


def _fact(scope: Scope, state: SlotState, row: Row) -> str | None:
    asked, typed = asked_facts(scope, state), row.text("fact")
    if typed:
        meant = [typed] if typed in asked else [f for f in asked if _plain(f) == _plain(typed)]
        if not meant:
            raise InputError(f"fact: the question asks for {', '.join(asked) or 'none'}")
        return meant[0]
    if len(asked) > 1 and opinion_of(row.text("verdict")) not in (None, "refused"):
        raise InputError(f"fact: is needed, as the question asks for {', '.join(asked)}")
    return asked[0] if asked else None
