"""Read the scorers that a study file or an amendment file names."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pydantic import RootModel

from answerprobe.archive import sha256
from answerprobe.calling.keys import Scrubber
from answerprobe.calling.settings import Assistant, Collection, Connection, assistant_mistakes
from answerprobe.errors import InputError
from answerprobe.inputs.mistakes import Mistakes
from answerprobe.inputs.text import decode, read_bytes
from answerprobe.inputs.toml import as_path
from answerprobe.providers.conditions import Conditions
from answerprobe.questions.plan.model import Plan
from answerprobe.questions.scorers.base import Scorer
from answerprobe.questions.scorers.by_rules import Rules
from answerprobe.questions.scorers.chain import AnyScorer
from answerprobe.questions.scorers.judge import Judge
from answerprobe.records import Record

_MEGABYTES = 1


class ScoringTable(Record):
    judge: dict[str, Any] | None = None
    scorers: list[dict[str, Any]] | None = None


_Entry = RootModel[AnyScorer]


@dataclass
class Scoring:
    """The scorers as a plan holds them, and what is not registered with them."""

    scorers: list[Scorer] = field(default_factory=list)
    connections: list[Connection | None] = field(default_factory=list)
    """For each scorer that asks a model, its own settings."""
    files: dict[str, bytes] = field(default_factory=dict)

    def plan_fields(self) -> dict[str, Any]:
        """Spell equal lists alike, so that the short form and the long one are the same plan."""
        match self.scorers:
            case [] | [Rules(decides=None)]:
                return {}
            case [Rules(decides=None), Judge() as judge] if judge == Judge(
                **dict(judge.conditions())
            ):
                return {"judge": judge.conditions().payload()}
        return {"scorers": [each.payload() for each in self.scorers]}

    def models(self, plan: Plan) -> list[Assistant]:
        own = filter(None, self.connections)
        return [as_assistant(*pair) for pair in zip(plan.scoring_models(), own, strict=True)]


def read_scoring(
    table: ScoringTable, folder: Path, place: str, shared: Collection | None, mistakes: Mistakes
) -> Scoring:
    """`place` ends where the table's keys go on, as "study.toml: scoring."."""
    entries = {f"{place}scorers {n}": each for n, each in enumerate(table.scorers or (), 1)}
    if table.judge is not None:
        if entries:
            mistakes.add(f"{place}judge", None, "cannot stand beside scorers; list it there")
        entries = {place: {"use": "rules"}, f"{place}judge": {"use": "judge"} | table.judge}
    elif table.scorers == []:
        mistakes.add(f"{place}scorers", None, "is empty")
    scoring = Scoring()
    for own_place, entry in entries.items():
        _read_scorer(scoring, entry, folder, own_place, shared, mistakes)
    return scoring


def as_assistant(conditions: Conditions, connection: Connection) -> Assistant:
    registered = {name: getattr(conditions, name) for name in Conditions.model_fields}
    return Assistant(
        **registered, **{name: getattr(connection, name) for name in Connection.model_fields}
    )


def scorer_file(folder: Path, name: str) -> bytes:
    """Return a scorer's file as it is registered. Line ends do not count, as git changes them."""
    path = folder / as_path(name)
    return decode(read_bytes(path, _MEGABYTES), path).replace("\r\n", "\n").encode()


def _read_scorer(
    scoring: Scoring,
    entry: Mapping[str, Any],
    folder: Path,
    place: str,
    shared: Collection | None,
    mistakes: Mistakes,
) -> None:
    settings = {key: entry[key] for key in entry if key in Connection.model_fields}
    registered = {key: entry[key] for key in entry if key not in settings}
    connection = mistakes.parse(Connection, settings, place)
    if not (parsed := mistakes.parse(_Entry, registered, place)) or connection is None:
        return
    scorer: Scorer = parsed.root
    if name := scorer.file():
        try:
            scoring.files[name] = content = scorer_file(folder, name)
            found = list(scorer.file_mistakes(content.decode()))
            if Scrubber([connection])(content) != content:
                found.append(
                    "holds an API key, and would be published; read it from the environment"
                )
            scorer = scorer.model_copy(update={"file_hash": sha256(content)})
        except InputError as error:
            found = [str(error)]
        for message in found:
            mistakes.add(place, name, message)
    if model := scorer.callee(scorer.use):
        for key, message in assistant_mistakes(as_assistant(model, connection), shared):
            searches = "model", "always searches, and a judge must go by the facts alone"
            mistakes.add(place, *(searches if key == "search" else (key, message)))
    for key in () if model else settings:
        mistakes.add(place, key, "is only for a scorer that asks a model")
    scoring.scorers.append(scorer)
    scoring.connections.append(connection if model else None)
