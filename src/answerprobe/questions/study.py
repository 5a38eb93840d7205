"""Study: the one object that a script needs. It only connects the other parts."""

import asyncio
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from copy import copy
from pathlib import Path
from typing import Any, Literal, Self, cast, overload

from answerprobe.calling.control import Control
from answerprobe.calling.settings import Assistant
from answerprobe.errors import InputError
from answerprobe.inputs.frames import AnyTable, source_of
from answerprobe.lifecycle.bundling import Bundled
from answerprobe.lifecycle.library import AnyPath, BaseStudy, optional_path
from answerprobe.lifecycle.method import BundleOptions
from answerprobe.lifecycle.outputs import Format
from answerprobe.lifecycle.setup import StudyFile
from answerprobe.lifecycle.study import OpenStudy
from answerprobe.questions.collect.progress import Progress
from answerprobe.questions.commands import COMMANDS
from answerprobe.questions.fetching import fetch
from answerprobe.questions.findings.answers import Answer, answer_of
from answerprobe.questions.findings.model import StudyFindings
from answerprobe.questions.findings.rounds import RoundComparison, compare_rounds
from answerprobe.questions.method import METHOD
from answerprobe.questions.piloting import run_pilot
from answerprobe.questions.plan.assemble import Setup
from answerprobe.questions.plan.from_code import Recipe, recipe_of
from answerprobe.questions.plan.questionsets import QuestionSet
from answerprobe.questions.plan.saving import save_study
from answerprobe.questions.report.notebook import Checked, Findings
from answerprobe.questions.review import steps
from answerprobe.questions.review.results import Reviewed
from answerprobe.questions.review.sheet import is_sheet
from answerprobe.questions.review.width import width_advice
from answerprobe.questions.running import Run, Session, forecasts, setup_in_force
from answerprobe.questions.sources import FetchOptions
from answerprobe.questions.state.pilots import pilot_paths
from answerprobe.questions.state.scope import Effect
from answerprobe.questions.state.study import QuestionState
from answerprobe.questions.state.verdicts import Decided
from answerprobe.signals import stop_signals
from answerprobe.values.facts import Fact

_By = Literal["person", "model"]
_Table = Literal[
    "answers", "claims", "sources", "domains", "mentions", "labels", "attempts", "withdrawn"
]


class Study(BaseStudy[QuestionState, Setup]):
    """A plan and its archive.

    Methods that write show their progress on stderr unless `progress` is False. Methods that
    read go by the archive alone, and never change it.
    """

    _method = METHOD
    _recipe: Recipe | None = None

    def __init__(
        self,
        *,
        name: str,
        assistants: Iterable[Assistant | Mapping[str, Any]],
        questionsets: Iterable[QuestionSet | Mapping[str, Any] | AnyPath] | AnyPath,
        references: AnyTable = (),
        facts: Iterable[Fact | Mapping[str, Any]] | AnyTable = (),
        entities: AnyTable = (),
        sites: Mapping[str, Iterable[str]] | None = None,
        rubric: Iterable[Mapping[str, Any]] = (),
        language_files: Mapping[str, AnyPath] | None = None,
        repeats: int = 1,
        primary: Iterable[Sequence[str]] = (),
        contact: str | None = None,
        authors: str | Sequence[str] = (),
        licence: str | None = None,
        hypotheses: str | Sequence[str] = (),
        timestamp_authority: str | None = None,
        archive: AnyPath | None = None,
        amendments: AnyPath | None = None,
        collection: Mapping[str, Any] | None = None,
        scoring: Mapping[str, Any] | None = None,
        **keys: Any,
    ) -> None:
        """Build a study in code. The arguments are the keys of a study file, and `facts`.

        Where a file may name a table, rows or a data frame can stand too.
        """
        if keys.get("method", "answers") != "answers":
            raise InputError("answerprobe.shopping has the classes for the other methods.")
        own = {
            "name": name,
            "assistants": assistants,
            "questionsets": questionsets,
            "references": references,
            "entities": entities,
            "sites": sites,
            "rubric": rubric,
            "language_files": language_files,
            "repeats": repeats,
            "primary": primary,
            "contact": contact,
            "authors": authors,
            "licence": licence,
            "hypotheses": hypotheses,
            "timestamp_authority": timestamp_authority,
            "archive": archive,
            "amendments": amendments,
            "collection": collection,
            "scoring": scoring,
        }
        self._recipe = recipe_of(own | keys, facts)
        self._opened = OpenStudy(METHOD, self._recipe.setup())

    def save(self, path: AnyPath, *, overwrite: bool = False) -> Path:
        """Write a study file with its sets, from which the command goes on in the same archive."""
        setup, recipe = self._opened.setup, self._recipe
        if recipe is None:  # it was loaded, and `setup.name` is its file
            recipe = Recipe(StudyFile.read(setup.folder / Path(setup.name).name).data, {})
        save_study(recipe, setup, Path(path), overwrite=overwrite)
        return Path(path)

    def check(self) -> Checked:
        """Say what a run would send and cost. Nothing is sent and nothing is written."""
        state = self._opened.in_force()
        return Checked(
            seal=state.registration_seal if state else None,
            forecasts={
                each.assistant.id: each
                for each in forecasts(setup_in_force(self._opened.setup, state), state)
            },
            text=COMMANDS.check(self._opened, state),
        )

    def run(
        self,
        *,
        retry_failed: bool = False,
        new_round: bool = False,
        pilot: int | None = None,
        progress: bool = True,
    ) -> Run:
        """Register the study if need be, ask what is missing, and score it.

        With `pilot`, make that many calls for each assistant, in an archive of their own, and
        register nothing.

        It works inside a running event loop too. On Ctrl-C it archives and scores the calls in
        flight, and then raises KeyboardInterrupt.
        """
        return self._run(retry_failed, new_round, pilot, progress, None)

    async def arun(
        self,
        *,
        retry_failed: bool = False,
        new_round: bool = False,
        pilot: int | None = None,
        progress: bool = True,
    ) -> Run:
        """Do the same as `run` without blocking the loop. Cancelling drops the calls in flight."""
        control = Control()

        def work() -> Run | None:
            with suppress(KeyboardInterrupt):
                return self._run(retry_failed, new_round, pilot, progress, control)
            return None

        thread = asyncio.create_task(asyncio.to_thread(work))
        try:
            with stop_signals(lambda _: control.stopping.set()):
                run = await asyncio.shield(thread)
        except asyncio.CancelledError:
            control.abandon()
            await thread  # the archive is closed before the caller goes on
            raise
        if run is None:
            raise KeyboardInterrupt
        return run

    def pilots(self) -> list[Self]:
        """Open the study's pilots for reading, oldest first."""
        return [self.open(path) for path in pilot_paths(self.archive).values()]

    def import_answers(
        self, path: AnyTable, *, new_round: bool = False, progress: bool = True
    ) -> Run:
        """Archive and score a file, rows or a data frame of answers: all of them, or none."""
        return self._session(progress).import_answers(
            source_of(path, "The table of answers"), new_round=new_round
        )

    def score(self, *, progress: bool = True) -> Run:
        """Score the answers that have no verdicts yet, asking the judge if there is one."""
        return self._session(progress).score()

    def fetch(
        self,
        *,
        allow_private: bool = False,
        retry_failed: bool = False,
        delay: float = 1,
        timeout: float = 30,
        progress: bool = True,
    ) -> Run:
        """Archive the cited pages, and judge whether they support their statements."""
        options = FetchOptions(allow_private, retry_failed, delay, timeout)
        return fetch(self._opened, options, Progress(progress))

    def amend(
        self, file: AnyPath | None = None, *, reason: str | None = None, dry_run: bool = False
    ) -> Effect:
        """Amend the plan by a file, or with a `reason` by what was changed in this study."""
        proposal = self._opened.propose(optional_path(file), reason)
        effect = proposal.state.effect(proposal.plan, proposal.rules)
        if not dry_run:
            self._opened.amend(proposal)
        return effect

    @overload
    def review(self, labels: AnyTable, *, name: str, by: _By) -> Reviewed: ...

    @overload
    def review(self, *, width: float) -> list[str]: ...

    @overload
    def review(
        self,
        *,
        draw: AnyPath | None = None,
        size: int | None = None,
        seed: str | None = None,
        name: str | None = None,
        by: _By | None = None,
    ) -> steps.ToFillIn: ...

    def review(
        self,
        labels: AnyTable = None,
        *,
        draw: AnyPath | None = None,
        size: int | None = None,
        seed: str | None = None,
        name: str | None = None,
        by: _By | None = None,
        width: float | None = None,
    ) -> Reviewed | steps.ToFillIn | list[str]:
        """Draw a blind sample, and write it as a sheet if `draw` names one. Or take in `labels`.

        They are the sample's rows, filled in, or labels that were made elsewhere. With `width`,
        say how many more reviews would make each corrected interval that many points wide.
        """
        is_draw = (draw, size, seed) != (None, None, None)
        if is_draw + (labels is not None) + (width is not None) > 1:
            raise InputError("Give labels, or a width, or the options of a draw.")
        if width is not None:
            with self._opened.reading() as study:
                return list(width_advice(study, width))
        if labels is not None:
            source, reviewer = source_of(labels, "The table of labels"), steps.reviewer_of(name, by)
            return steps.review(self._opened, source, reviewer, is_sheet=is_sheet(source))
        if sheet := optional_path(draw):
            steps.require_new_csv("draw", sheet)
        own = steps.reviewer_of(name, by) if name or by else None
        return steps.draw(self._opened, size, seed, own, sheet)

    @overload
    def adjudicate(self, *, sheet: AnyPath | None = None) -> steps.ToFillIn: ...

    @overload
    def adjudicate(
        self,
        answers: AnyTable,
        *,
        name: str,
        by: _By,
        reason: str | None = None,
        verdict: Decided | None = None,
        claim: int | None = None,
        quote: str | None = None,
        fact: str | None = None,
    ) -> steps.Decisions: ...

    def adjudicate(
        self,
        answers: AnyTable = None,
        *,
        name: str | None = None,
        by: _By | None = None,
        reason: str | None = None,
        sheet: AnyPath | None = None,
        verdict: Decided | None = None,
        claim: int | None = None,
        quote: str | None = None,
        fact: str | None = None,
    ) -> steps.Decisions | steps.ToFillIn:
        """Change a verdict: `answers` is one id with a `verdict`, or else a table of decisions.

        Without `answers`, list the disputed and undecided ones, and write a `sheet` of them.
        """
        given = {"verdict": verdict, "claim": claim, "quote": quote, "fact": fact}
        decided: dict[str, object] = {
            key: value for key, value in given.items() if value is not None
        }
        if answers is None and not (decided or reason):
            if path := optional_path(sheet):
                steps.require_new_csv("sheet", path)
            return steps.disputes(self._opened, path)
        if answers is None or sheet or (decided and not isinstance(answers, str)):
            raise InputError("Give an answer's id with its verdict, or a table of decisions.")
        adjudicator = steps.reviewer_of(name, by)
        if decided:
            decided |= {"adjudicator": adjudicator, "reason": reason or ""}
            return steps.adjudicate(self._opened, answers, decided)
        source = source_of(answers, "The table of decisions")
        return steps.adjudicate_rows(self._opened, source, adjudicator, reason)

    def round(self, number: int) -> Self:
        """Return the study with that round in place of the latest, for findings and reviews."""
        view = copy(self)
        view._opened = self._opened.of_round(number)
        return view

    def compare(self, before: int | None = None, after: int | None = None) -> RoundComparison:
        """Set two rounds side by side, by default the last two."""
        with self._opened.reading() as study:
            return compare_rounds(study, before, after)

    def findings(self) -> Findings:
        with self._opened.reporting("json") as (_, outputs):
            return Findings.of(cast(StudyFindings, outputs.findings()))

    def answers(self) -> Iterator[Answer]:
        """Yield an Answer for every planned slot of every round."""
        with self._opened.reading() as study:
            for state in (s for each in study.rounds for s in each.scope.slots.values()):
                yield answer_of(study.archive, state)

    def rows(self, table: _Table) -> Iterator[dict[str, Any]]:
        """Yield the rows that `export` writes."""
        with self._opened.reading() as study:
            yield from self._opened.outputs(study).table(table)

    def table(self, table: _Table) -> dict[str, list[Any]]:
        """Return the same rows as columns, which pandas and polars take directly."""
        with self._opened.reading() as study:
            outputs = self._opened.outputs(study)
            rows = list(outputs.table(table))
        return {name: [row[name] for row in rows] for name in outputs.columns[table]}

    def report(self, format: Format = "text") -> str:
        with self._opened.reporting(format) as (_, outputs):
            return outputs.report(format)

    def bundle(
        self,
        path: AnyPath,
        *,
        withhold: Iterable[str] = (),
        reason: str | None = None,
        with_files: bool = False,
    ) -> Bundled:
        """Write a zip file for reviewers. `withhold` holds ids of answers or of assistants."""
        names = (withhold,) if isinstance(withhold, str) else tuple(withhold)
        options = BundleOptions(withhold=names, reason=reason, with_files=with_files)
        return self._opened.bundle(Path(path), options)

    def _run(
        self,
        retry_failed: bool,
        new_round: bool,
        pilot: int | None,
        progress: bool,
        control: Control | None,
    ) -> Run:
        if pilot is None:
            return self._session(progress, control).run(
                retry_failed=retry_failed, new_round=new_round
            )
        if retry_failed or new_round:
            raise InputError("A pilot has no retries and no rounds. Run another one.")
        return run_pilot(self._opened, pilot, Progress(progress), control)

    def _session(self, progress: bool, control: Control | None = None) -> Session:
        return Session(self._opened, Progress(progress), control)
