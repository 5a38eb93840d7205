"""The names in an answer, as the page marks them."""

from collections.abc import Iterator

from answerprobe.questions.findings.mentions import Names
from answerprobe.questions.plan.model import Plan
from answerprobe.rendering.page import Mark


def name_marks(names: Names | None, text: str, plan: Plan) -> Iterator[Mark]:
    if names is None:
        return
    ranks = names.ranks()
    for each in sorted((*names.mentions, *names.unclear), key=lambda each: each.start):
        if rank := ranks.get(each.entity):
            ruling = f"named, rank {rank:,}"
        else:
            ruling = "in the question" if each.entity in names.prompted else "unclear name"
        yield Mark(
            start=each.start,
            end=each.end,
            quote=text[each.start : each.end],
            tone="noted" if rank else "plain",
            ruling=ruling,
            fields=[("Entity", plan.entity_by_id[each.entity].name)],
        )
