"""What a reader can pick answers by, and what narrows a figure to an assistant or a part."""

from collections import defaultdict
from collections.abc import Iterator

from answerprobe.questions.findings.breakdowns import Parts, model_of
from answerprobe.questions.findings.questions import standing
from answerprobe.questions.state.slots import SlotState


def tags_of(state: SlotState, parts: Parts) -> dict[str, list[str]]:
    tags: dict[str, list[str]] = defaultdict(list)
    for name, value in dict.fromkeys(_tags(state, parts)):
        tags[name].append(value)
    return tags


def _tags(state: SlotState, parts: Parts) -> Iterator[tuple[str, str]]:
    slot = state.slot
    yield "assistant", slot.assistant.id
    yield "language", slot.language
    yield "question", slot.question.id
    yield from slot.question.tag_cells().items()
    yield "result", standing(state)
    yield "outcome", state.outcome
    if state.collected:
        yield "model", model_of(state)
    for fact in slot.question.facts:
        yield "subject", parts.subjects[fact]
        yield "kind", parts.kinds[fact]
    for scorer, opinion in state.score.opinions if state.score else ():
        yield f"result by {scorer}", opinion or "none"
