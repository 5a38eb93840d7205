"""How a question study's figures and conditions are put into words."""

from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal

from answerprobe.providers.conditions import Conditions, Location, Sent
from answerprobe.providers.routes.openrouter import has_own_engine
from answerprobe.questions.findings.figures import TITLES, Rates, SlotCounts, Span
from answerprobe.questions.findings.model import StudyFindings
from answerprobe.questions.findings.names import assistant_names
from answerprobe.questions.report.links import link
from answerprobe.rendering.document import Cell, Filter, Line, Tone
from answerprobe.rendering.wording import between, counts_text, fraction, joined, percent
from answerprobe.stats import Rate
from answerprobe.terminal import counted

NO_FIGURE = "no figure"
HIDDEN = "not observable"
MOST_NAMES = 5

LEADING = ("asked", "accuracy", "invented")
MEANINGS = {
    "asked": "facts stated correctly, of all that were asked for",
    "accuracy": "facts stated correctly, of those stated correctly or incorrectly",
    "invented": "answers with an invented value, of those to which an unpublished fact applies",
    "unverifiable": "claims that no fact can settle, of all that are not invented",
    "not_attempted": "answers that give nothing asked for, of those asked for a fact",
}
EXCLUSIONS = ("refused", "truncated", "timed_out", "failed")
TONES: dict[str, Tone] = {
    "correct": "good",
    "incorrect": "bad",
    "invented": "worse",
    "unverifiable": "unsure",
    "not_attempted": "plain",
    "observed": "noted",
    **dict.fromkeys((*EXCLUSIONS, "unscored", "not_run"), "gone"),
}


def quoted(name: str) -> str:
    """Return a rate's title as it stands in a sentence."""
    return f"“{TITLES[name].lower()}”"


def few(names: Sequence[str]) -> str:
    """Join names, and count those that would make a sentence too long."""
    if len(names) <= MOST_NAMES:
        return joined(names)
    return joined([*names[: MOST_NAMES - 1], f"{len(names) - MOST_NAMES + 1:,} more"])


def points(difference: float) -> str:
    return f"{difference * 100:+.1f}".replace("-", "−") if difference else "0"


def p_value(p: float) -> str:
    if p < 0.001:
        return "<0.001"
    # A clear difference must not seem to sit at 0.050.
    return "<0.05" if 0.0495 <= p < 0.05 else f"{p:.3f}"


def span_text(span: Span | None) -> str:
    return between(span.low, span.high) if span else NO_FIGURE


def rate_text(rate: Rate, missing: str = f"{NO_FIGURE}, as there is nothing to count") -> str:
    if rate.value is None or rate.low is None or rate.high is None:
        return missing
    return (
        f"{percent(rate.value)} ({between(rate.low, rate.high)}): "
        f"{fraction(rate)} over {counted(rate.clusters, rate.unit)}"
    )


def rate_cell(rate: Rate, evidence: Filter | None, missing: str = NO_FIGURE) -> Cell:
    if rate.value is None or rate.low is None or rate.high is None:
        return Cell("", missing)
    over = counted(rate.clusters, rate.unit).replace(" ", "\xa0")
    note = f"{between(rate.low, rate.high)}\n{fraction(rate)}, {over}"
    return Cell(percent(rate.value), note, evidence)


def rate_line(label: str, rate: Rate, evidence: Filter, missing: str = NO_FIGURE) -> Line:
    if rate.value is None or rate.low is None or rate.high is None:
        return Line(label=label, note=missing)
    return Line(
        label=label,
        value=percent(rate.value),
        note=f"{between(rate.low, rate.high)} · {fraction(rate)} · {rate.excluded:,} excluded",
        evidence=evidence,
        interval=(rate.low, rate.value, rate.high),
    )


def exclusions_text(slots: SlotCounts) -> str:
    return counts_text((name, count) for name, count in slots if count and name in EXCLUSIONS)


def cell_of(rates: Rates, name: str, evidence: Filter | None) -> Cell:
    """Return the cell of one of the five rates. An accuracy without a value shows its span."""
    if name == "accuracy" and (span := _undecided_span(rates)):
        return Cell("", span)
    return rate_cell(getattr(rates, name), evidence)


def line_of(label: str, rates: Rates, name: str, evidence: Filter) -> Line:
    missing = _undecided_span(rates) if name == "accuracy" else None
    line = rate_line(
        label, getattr(rates, name), evidence, missing or f"{NO_FIGURE}: there is nothing to count"
    )
    if missing:
        line = replace(line, evidence={**evidence, **link("accuracy_span")})
    if rates.unscored:
        return replace(line, note=f"{line.note}, {rates.unscored:,} unscored")
    return line


def _undecided_span(rates: Rates) -> str | None:
    if rates.accuracy.value is not None or not rates.undecided:
        return None
    return f"somewhere from {span_text(rates.accuracy_span)}; {rates.undecided:,} undecided"


def labels_of(findings: StudyFindings) -> dict[str, str]:
    return assistant_names(findings)


def conditions_text(conditions: Conditions) -> str:
    return ", ".join(
        [
            conditions.model,
            f"search {_state(conditions.search)}",
            *_options(conditions),
            *["a system prompt"] * bool(conditions.system),
            f"memory {_state(conditions.memory)}",
            f"personalization {_state(conditions.personalization)}",
        ]
    )


def sent_text(sent: Sent, model: str) -> str:
    engine = f" ({sent.search_engine} engine)" if sent.search_engine else ""
    if engine and not has_own_engine(model):  # an older release let such a study be asked
        engine = " (engine not observable; OpenRouter may have used Exa)"
    storage = "storage off" if sent.store is False else "no storage setting"
    return ", ".join([f"search {_state(sent.search)}{engine}", *_options(sent), storage])


def dollars(amount: Decimal) -> str:
    return f"${amount:,.4f}" if 0 < amount < 1 else f"${amount:,.2f}"


def _state(on: bool) -> str:
    return "on" if on else "off"


def _options(conditions: Conditions | Sent) -> list[str]:
    options = {
        "effort": conditions.effort,
        "location": conditions.location and _place(conditions.location),
        "temperature": conditions.temperature,
        "max_tokens": conditions.max_tokens,
    }
    return [f"{name} {value}" for name, value in options.items() if value is not None]


def _place(location: Location) -> str:
    return "/".join(location.payload().values())
