"""What `check` prints."""

from collections.abc import Sequence
from datetime import UTC, datetime
from decimal import Decimal

from answerprobe.calling.models import misfit, retirement
from answerprobe.questions.collect.forecast import Forecast
from answerprobe.questions.findings.precision import precision_of
from answerprobe.questions.plan.assemble import Setup
from answerprobe.questions.plan.model import Plan
from answerprobe.questions.report.conditions import conditions_text
from answerprobe.questions.report.wording import dollars
from answerprobe.rendering.layout import bullet, field, page
from answerprobe.stats import FEW_CLUSTERS
from answerprobe.terminal import counted


def forecast_text(setup: Setup, seal: str | None, forecasts: Sequence[Forecast]) -> str:
    plan = setup.plan
    questions = sum(1 for _ in plan.questions())
    sizes = {"assistant": len(plan.assistants), "question": questions, "repeat": plan.repeats}
    slots = counted(len(plan.assistants) * questions * plan.repeats, "slot")
    head = [
        f"Study {plan.name} has no mistakes. Nothing was sent.",
        field("plan", " x ".join(counted(n, noun) for noun, n in sizes.items()) + f" = {slots}"),
        field("facts", f"{len(plan.facts):,}" if plan.facts else "none: a source study"),
        field("precision", _precision(plan)),
        field("registered", seal or "not yet"),
        field("to send", counted(sum(each.calls for each in forecasts), "call")),
        field("cost", _total(forecasts)),
    ]
    if setup.settings.budget is not None:
        head.append(field("budget", f"{dollars(setup.settings.budget)} for the whole study"))
    manual = [
        [each.id, field("conditions", conditions_text(each)), field("to send", "none: imported")]
        for each in plan.assistants
        if each.access == "manual"
    ]
    return page(head, *_values(setup), *map(_assistant, forecasts), *manual)


def _values(setup: Setup) -> list[list[str]]:
    """Say back each value that is not registered just as it was typed."""
    blocks = {"": ["WARNING: these values may not be read as they were meant"]}
    for each in setup.fact_reader.in_force(setup.plan.fact_by_id):
        title = f"Values typed in {each.language}" if each.language else "Values"
        block = blocks.setdefault("" if each.doubt else title, [title])
        block.append(bullet(str(each)))
    return list(blocks.values())


def _precision(plan: Plan) -> str:
    expected = precision_of(plan)
    margins = (max(1, round(100 * margin)) for margin in (expected.narrow, expected.wide))
    points = " to ".join(f"±{margin}" for margin in dict.fromkeys(margins))
    advice = f" More {expected.unit}s narrow it far more than more repeats do."
    return (
        f"a rate near 50% will have a 95% interval of about {points} points, from "
        f"{counted(expected.clusters, expected.unit)}."
        + advice
        * (expected.clusters < FEW_CLUSTERS)
    )


def _assistant(each: Forecast) -> list[str]:
    calls = f"{counted(each.calls, 'call')}, about {counted(each.prompt_tokens, 'prompt token')}"
    lines = [
        each.assistant.id,
        field("conditions", conditions_text(each.assistant)),
        field("to send", calls),
        field(
            "cost", _range(*each.dollars) if each.dollars else "unknown; the study can set a price"
        ),
    ]
    if day := retirement(each.assistant.model):
        tense = "was" if day <= datetime.now(UTC).date() else "will be"
        lines.append(field("warning", f"this model {tense} retired on {day}, by litellm's table"))
    if each.calls and (problem := misfit(each.assistant)):
        lines.append(field("warning", f"NOT ASKED until the study is amended: {problem}"))
    if each.key_problem:
        lines.append(field("key", f"MISSING: {each.key_problem}"))
    return lines


def _total(forecasts: Sequence[Forecast]) -> str:
    known = [each.dollars for each in forecasts if each.dollars]
    unknown = [each.assistant.id for each in forecasts if each.calls and not each.dollars]
    total = _range(*(sum((pair[end] for pair in known), Decimal(0)) for end in (0, 1)))
    if not unknown:
        return total
    return f"unknown for {', '.join(unknown)}" + f"; for the others {total}" * bool(known)


def _range(low: Decimal, high: Decimal) -> str:
    return f"an estimated {dollars(low)} to {dollars(high)}" if high else "nothing"
