"""What became of each question with each assistant."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from answerprobe.questions.findings.figures import QuestionResults
from answerprobe.questions.plan.model import Plan
from answerprobe.questions.state.slots import SlotState

MOST_QUESTIONS = 500


def standing(state: SlotState) -> str:
    """Return a slot's result. With none, return "unscored" or else its outcome."""
    if state.score and state.score.result:
        return state.score.result
    return "unscored" if state.unscored else state.outcome


def hardest_questions(plan: Plan, states: Iterable[SlotState]) -> tuple[QuestionResults, ...]:
    """Put the questions with the most wrong answers first, and keep the plan's order otherwise."""
    slots: dict[tuple[str, str], list[SlotState]] = defaultdict(list)
    for state in states:
        slots[state.slot.language, state.slot.question.id].append(state)

    def wrong(key: tuple[str, str]) -> int:
        return sum(standing(state) in ("incorrect", "invented") for state in slots[key])

    def results(key: tuple[str, str]) -> QuestionResults:
        counts = {each.id: Counter[str]() for each in plan.assistants}
        for state in slots[key]:
            counts[state.slot.assistant.id][standing(state)] += 1
        text = slots[key][0].slot.question.text
        standings = {assistant: dict(count) for assistant, count in counts.items()}
        return QuestionResults(language=key[0], id=key[1], text=text, standings=standings)

    return tuple(map(results, sorted(slots, key=wrong, reverse=True)[:MOST_QUESTIONS]))
