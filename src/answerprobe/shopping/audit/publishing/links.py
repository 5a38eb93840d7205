"""The figures that the report's links name, and the runs that each one counts."""

from answerprobe.rendering.page import Count
from answerprobe.shopping.audit.counting import Counts, counts_of
from answerprobe.shopping.audit.plan import LEVELS
from answerprobe.shopping.audit.publishing.view import Publication
from answerprobe.shopping.audit.run_findings import STANDINGS

Shares = dict[str, tuple[float, float]]
"""By the key of a figure: the hits and the total that a run adds."""
REGISTERED = "registered."
"""Stands before the key of a figure that is without the amendments."""

_FIGURES: dict[str, Count] = {
    **{name: Count(title=w.capitalize(), unit="runs", hit="") for name, w in STANDINGS.items()},
    **{level: Count(title=f"Level {level}", unit="runs", hit="") for level in LEVELS},
    "planned": Count(title="Planned", unit="runs", hit=""),
    "attempted": Count(title="Attempted", unit="runs", hit=""),
    "merchant_fault": Count(title="With a merchant's fault", unit="runs", hit=""),
    "invalid": Count(title="Invalid attempts", unit="invalid attempts", hit=""),
    "score": Count(title="Mistake score", unit="completed runs", hit="above S0"),
    "hard_rules": Count(title="Hard rules met", unit="tested hard rules", hit="met"),
    "account_differs": Count(
        title="Account differs from evidence", unit="accounts", hit="contradicted"
    ),
    "passes_agree": Count(
        title="Passes agree (each task is shared out over its passes)",
        unit="tasks",
        hit="at one level in all passes",
    ),
}


def second_key(number: int) -> str:
    return f"second{number}"


def figures_of(view: Publication) -> dict[str, Count]:
    figures = dict(_FIGURES)
    for name, each in _FIGURES.items() if view.as_registered else ():
        figures[REGISTERED + name] = {**each, "title": f"{each['title']}, as registered"}
    for number, second in enumerate(view.second_scoring.scorers if view.second_scoring else (), 1):
        title = f"Agreement with {second.scorer}"
        figures[second_key(number)] = Count(title=title, unit="runs", hit="given the same level")
    return figures


def counts_now(view: Publication) -> list[Shares]:
    """Return the counts of each of the view's runs."""
    counts = [_linked(each) for each in counts_of(view.runs)]
    for number, second in enumerate(view.second_scoring.scorers if view.second_scoring else (), 1):
        differing = {each.run for each in second.disagreements}
        for run, own in zip(view.runs, counts, strict=True):
            if run.id in second.runs:
                own[second_key(number)] = int(run.id not in differing), 1
    return counts


def counts_as_registered(view: Publication) -> list[Shares]:
    return [_linked(each, REGISTERED) for each in counts_of(view.runs_as_registered)]


def _linked(counts: Counts, prefix: str = "") -> Shares:
    return {
        prefix + name: (float(hits), float(total))
        for name, (hits, total) in counts.items()
        if name in _FIGURES
    }
