"""The findings as plain text."""

from collections.abc import Iterable

from answerprobe.findings import AssistantFindings, Findings
from answerprobe.findings.model import Cost, ReturnedModel
from answerprobe.records.questions import Provenance
from answerprobe.report.layout import (
    bullet,
    conditions_text,
    dollars,
    field,
    moment,
    page,
    sent_text,
)
from answerprobe.stats import Rate
from answerprobe.terminal import counted, one_line

_MEANINGS = {
    "asked": "facts stated rightly, of those asked for",
    "accuracy": "correct claims, of those that are correct or incorrect",
    "invented": "answers with an invented value, of those to which an unpublished fact applies",
}


def findings_text(findings: Findings) -> str:
    assistants = findings.assistants.values()
    head = [
        f"Study {findings.study}",
        field(
            "registered", f"{moment(findings.registered_at)}, {counted(findings.repeats, 'repeat')}"
        ),
        field("seal", findings.seal),
        field("cost", _cost(findings.cost)),
    ]
    sets = [
        field(
            each.language,
            f"{counted(each.questions, 'question')}. Written by {_credits(each.written)}. "
            f"Checked by {_credits(each.checked)}.",
        )
        for each in findings.questionsets
    ]
    key = [field(name, meaning) for name, meaning in _MEANINGS.items()]
    key.append(field("interval", f"{next(iter(assistants)).asked.method}, clustered by subject"))
    return page(
        head,
        *(_assistant(each, rates=findings.facts > 0) for each in assistants),
        ["Rates", *key] if findings.facts else [],
        ["Questions", *sets],
        ["Notes", *map(bullet, findings.notes)],
        ["Limits", *map(bullet, findings.limits)],
    )


def _assistant(each: AssistantFindings, *, rates: bool) -> list[str]:
    slots = each.slots
    lines = [each.id if each.name == each.id else f"{each.name} ({each.id})"]
    if rates:
        lines += [field(name, _rate(getattr(each, name))) for name in _MEANINGS]
        lines.append(field("claims", _counts(each.claims)))
    outcomes = _counts((name, count) for name, count in slots if name != "planned")
    lines.append(field("slots", f"{slots.planned:,} planned: {outcomes}"))
    if each.conditions.search and slots.observed:
        seen = "not observable" if each.searched is None else f"{each.searched:,} seen to search"
        lines.append(field("searched", seen))
    lines.append(field("conditions", conditions_text(each.conditions)))
    lines += [field("sent", sent_text(sent)) for sent in each.sent]
    return lines + [field("returned", _returned(model)) for model in each.models]


def _rate(rate: Rate) -> str:
    excluded = f"{counted(rate.excluded, 'slot')} excluded"
    if rate.value is None or rate.low is None or rate.high is None:
        return f"no figure, as there is nothing to count; {excluded}"
    return (
        f"{_percent(rate.value)} ({_percent(rate.low)} to {_percent(rate.high)}): "
        f"{rate.hits:,} of {rate.total:,} over {counted(rate.clusters, 'subject')}; {excluded}"
    )


def _percent(share: float) -> str:
    """Never round to none or all what is not."""
    if 0 < share < 0.0005:
        return "<0.1%"
    return ">99.9%" if 0.9995 <= share < 1 else f"{share:.1%}"


def _counts(counts: Iterable[tuple[str, int]]) -> str:
    return ", ".join(f"{count:,} {name.replace('_', ' ')}" for name, count in counts)


def _returned(returned: ReturnedModel) -> str:
    dates = " to ".join(dict.fromkeys(map(moment, (returned.first, returned.last))))
    model = one_line(returned.model or "no model named", 200)
    return f"{model} for {counted(returned.answers, 'answer')}, {dates}"


def _credits(credits: Iterable[Provenance]) -> str:
    def credit(each: Provenance) -> str:
        if each.by == "nobody":
            return "nobody"
        native = {True: "native", False: "not native", None: None}[each.native]
        return f"{each.name} ({'; '.join(filter(None, (f'a {each.by}', native, each.how)))})"

    return " and ".join(map(credit, credits))


def _cost(cost: Cost) -> str:
    known = f"about {dollars(cost.dollars)}" if cost.dollars else "nothing"
    if cost.unpriced_calls:
        unknown = f"unknown for {counted(cost.unpriced_calls, 'call')}"
        known = f"{known} as far as known, and {unknown}" if cost.dollars else unknown
    return known + (f", of a budget of {dollars(cost.budget)}" if cost.budget is not None else "")
