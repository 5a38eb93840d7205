"""The figures that the report's links name, and the runs that each one counts."""

from answerprobe.rendering.document import Filter
from answerprobe.rendering.page import Count
from answerprobe.shopping.checkout.figures import counts_of
from answerprobe.shopping.checkout.findings import superseded_contracts
from answerprobe.shopping.checkout.scoring.causes import Scored
from answerprobe.shopping.checkout.state import CheckoutState, Round

_FIGURES = {
    "passed": Count(title="Pass rate", unit="scored runs", hit="passed"),
    "time": Count(title="Median time", unit="passed runs", hit=""),
    "excluded": Count(title="Excluded", unit="runs", hit=""),
    "causes": Count(title="Causes", unit="runs", hit=""),
}


def link(figure: str, round: int, *, superseded: int = 0, **tags: str) -> Filter:
    """`superseded` numbers the round's superseded contracts from 1. 0 is for those in force."""
    return {"figure": _key(figure, superseded), "round": str(round), **tags}


def figures_of(state: CheckoutState) -> dict[str, Count]:
    figures = dict(_FIGURES)
    most = max((len(superseded_contracts(state, each)) for each in state.rounds), default=0)
    for number in range(1, most + 1):
        for name, each in _FIGURES.items():
            figures[_key(name, number)] = {**each, "title": f"{each['title']}, before an amendment"}
    return figures


def counts_in(state: CheckoutState, round: Round) -> dict[Scored, dict[str, tuple[int, int]]]:
    """Return the counts of the round's runs. One that was made again has none."""
    contracts = [(0, each) for each in state.plan_for(round).contracts()]
    contracts += enumerate(superseded_contracts(state, round), 1)
    return {
        run: {_key(name, number): count for name, count in counts_of(run).items()}
        for number, contract in contracts
        for run in round.runs_of(contract)
    }


def _key(figure: str, superseded: int) -> str:
    return f"superseded{superseded}.{figure}" if superseded else figure
