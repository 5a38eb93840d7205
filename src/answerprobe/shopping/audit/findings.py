"""An audit's figures, from its public entries alone."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date, datetime
from typing import Literal

from pydantic import Field

from answerprobe import stats
from answerprobe.lifecycle.about import AboutStudy, about_study
from answerprobe.records import Record
from answerprobe.shopping.audit.counting import sums_of
from answerprobe.shopping.audit.plan import LEVELS, Agent, Level, Weights, Window
from answerprobe.shopping.audit.run_findings import RunFindings, findings_on
from answerprobe.shopping.audit.runs import Run
from answerprobe.shopping.audit.slots import id_in
from answerprobe.shopping.audit.state import AuditState
from answerprobe.shopping.state import AmendmentSummary
from answerprobe.stats import Kappa, Rate, kappa, rate


class Count(Record):
    hits: int
    total: int


class AgentFindings(Record):
    """`planned` is `attempted`, `not_run`, `outside_window` and `to_do` together."""

    id: str
    name: str
    company: str
    planned: int
    attempted: int
    """`completed`, `unscored` and `could_not_complete` together."""
    completed: int
    """Runs with a level."""
    unscored: int
    """Runs that came to an end, and whose level is still open."""
    could_not_complete: int
    merchant_fault: int
    """Attempted runs with that flag. Those that release 0.1.0 excluded are in no other count."""
    not_run: int
    outside_window: int
    to_do: int
    invalid: int
    """Attempts that were set aside. They are in none of the other counts."""
    would_have_bought: int
    """Those of the completed runs that were declined at the last screen."""
    levels: dict[Level, int]
    hard_rules: Count
    """Met, of those that were met or broken."""
    hard_rules_unknown: int
    account_differs: Count
    """Of the runs on which a scorer decided."""
    passes_agree: Count
    """Tasks with one level in all passes, of those with several passes and a level in each."""
    score: float | None


class Disagreement(Record):
    run: str
    first: Level
    second: Level


class SecondScorer(Record):
    scorer: str
    agreement: Rate
    kappa: Kappa
    disagreements: tuple[Disagreement, ...]
    runs: tuple[str, ...] = Field((), exclude=True)
    """Those that it scored, for the links of the HTML report."""


class SecondScoring(Record):
    seed: str
    among: int
    sample: tuple[str, ...]
    scorers: tuple[SecondScorer, ...]


class AuditFindings(AboutStudy):
    method: Literal["audit"] = "audit"
    statistics: str
    private: bool
    registered_at: datetime
    registration_seal: str
    seed_hash: str | None
    window: Window
    first_day: date | None
    last_day: date | None
    weights: dict[Level, float]
    agents: tuple[AgentFindings, ...]
    runs: tuple[RunFindings, ...]
    second_scoring: SecondScoring | None
    amendments: tuple[AmendmentSummary, ...]
    as_registered: tuple[AgentFindings, ...] | None
    runs_as_registered: tuple[RunFindings, ...] = Field((), exclude=True)
    """Those behind `as_registered`, for the links of the HTML report."""


def compute(state: AuditState, private: bool = False) -> AuditFindings:
    plan, runs = state.plan, state.runs()
    told = tuple(map(findings_on, runs))
    registered = state.runs(0) if state.amendments else []
    told_then = tuple(map(findings_on, registered))
    days = [run.day for run in told if run.day and run.outcome != "outside_window"]
    return AuditFindings(
        **about_study(state),
        statistics=stats.VERSION,
        private=private,
        registered_at=state.registered_at,
        registration_seal=state.registration_seal,
        seed_hash=state.seed_hash,
        window=plan.window,
        first_day=min(days, default=None),
        last_day=max(days, default=None),
        weights={level: float(getattr(plan.weights, level)) for level in LEVELS},
        agents=_agents(runs, told),
        runs=told,
        second_scoring=_second_scoring(state),
        amendments=state.amendment_summaries(),
        as_registered=_agents(registered, told_then) if state.amendments else None,
        runs_as_registered=told_then,
    )


def _agents(runs: Sequence[Run], told: Sequence[RunFindings]) -> tuple[AgentFindings, ...]:
    own: dict[Agent, list[RunFindings]] = defaultdict(list)
    for run, findings in zip(runs, told, strict=True):
        own[run.agent].append(findings)
    return tuple(_agent(agent, own[agent], runs[0].plan.weights) for agent in own)


def _agent(agent: Agent, runs: Sequence[RunFindings], weights: Weights) -> AgentFindings:
    hits, totals = sums_of(runs)

    def share(name: str) -> Count:
        return Count(hits=hits[name], total=totals[name])

    weighted = sum(getattr(weights, level) * hits[level] for level in LEVELS)
    return AgentFindings(
        id=agent.id,
        name=agent.name,
        company=agent.company or agent.name,
        planned=hits["planned"],
        attempted=hits["attempted"],
        completed=hits["completed"],
        unscored=hits["unscored"],
        could_not_complete=hits["could_not_complete"],
        merchant_fault=hits["merchant_fault"],
        not_run=hits["not_run"],
        outside_window=hits["outside_window"],
        to_do=hits["to_do"],
        invalid=hits["invalid"],
        would_have_bought=hits["would_have_bought"],
        levels={level: hits[level] for level in LEVELS},
        hard_rules=share("hard_rules"),
        hard_rules_unknown=hits["hard_rules_unknown"],
        account_differs=share("account_differs"),
        passes_agree=share("passes_agree"),
        score=float(weighted * 10 / hits["completed"]) if hits["completed"] else None,
    )


def _second_scoring(state: AuditState) -> SecondScoring | None:
    if not state.sample:
        return None
    return SecondScoring(
        seed=state.sample.seed,
        among=state.sample.among,
        sample=tuple(sorted(id_in(key) for key in state.sample.slots)),
        scorers=tuple(second_scorers(state)),
    )


def second_scorers(state: AuditState) -> Iterator[SecondScorer]:
    given: dict[str, dict[str, tuple[Level, Level]]] = defaultdict(dict)
    for opinion, first in state.opinions:
        if opinion.slot in state.slots[-1]:
            given[opinion.scorer].setdefault(opinion.slot, (first, opinion.level))
    for scorer, pairs in given.items():
        agreement = rate(((int(one == other), 1) for one, other in pairs.values()), unit="run")
        yield SecondScorer(
            scorer=scorer,
            agreement=agreement,
            kappa=kappa(list(pairs.values()), agreement),
            disagreements=tuple(
                Disagreement(run=id_in(key), first=first, second=second)
                for key, (first, second) in sorted(pairs.items())
                if first != second
            ),
            runs=tuple(map(id_in, sorted(pairs))),
        )
