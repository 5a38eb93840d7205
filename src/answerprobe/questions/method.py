"""The question study, as the lifecycle sees it."""

from collections.abc import Callable, Iterator, Mapping
from functools import cache, partial
from typing import Any

from answerprobe.archive import Reader
from answerprobe.lifecycle.checker import Checker
from answerprobe.lifecycle.method import BundleOptions, Method, Withheld
from answerprobe.lifecycle.outputs import Outputs
from answerprobe.lifecycle.pilots import ListedPilot
from answerprobe.lifecycle.setup import StudyFile
from answerprobe.lifecycle.state import Replay
from answerprobe.lifecycle.versions import Figure
from answerprobe.questions import verifying
from answerprobe.questions.editing import QuestionPlanEditor
from answerprobe.questions.findings import tables
from answerprobe.questions.findings.cache import cached_findings, findings_to_cache
from answerprobe.questions.findings.compute import findings_of
from answerprobe.questions.findings.model import StudyFindings
from answerprobe.questions.findings.rounds import compare_rounds
from answerprobe.questions.findings.sealing import RATES, seal_figures
from answerprobe.questions.plan import files
from answerprobe.questions.plan.assemble import Setup
from answerprobe.questions.plan.model import Plan
from answerprobe.questions.report.evidence import evidence_of
from answerprobe.questions.report.sections import changes, corrected, document_of, reviews, rounds
from answerprobe.questions.scoring.adjudication import carry_adjudications
from answerprobe.questions.scoring.rereading import rereadings
from answerprobe.questions.scoring.verdicts import PendingScores
from answerprobe.questions.scoring.versions import CLAIM_LIBRARIES, READING_LIBRARIES, rule_versions
from answerprobe.questions.sources.support import check_citations
from answerprobe.questions.state.partial import state_of_plans
from answerprobe.questions.state.pilots import pilots_before
from answerprobe.questions.state.study import QuestionState
from answerprobe.questions.withholding import withheld_answers

_BUNDLE_PAGE = """\
## The verdicts, by your own judgment

    answerprobe review BUNDLE --name "Your name" --by person
    answerprobe show BUNDLE ID

`review` shows you a sample without the assistant or the verdict, and then how far you agree. Do it
before you read the report. `show` gives the whole trail of an answer whose id is in the tables.

Check the reference facts in `plan.json` at their sources. Providers do not sign their responses, so
nothing shows that one sent these bytes. `verify` says how many answers are withheld, and why.

Unless the author chose to keep them, fetched pages are left out, and so are the requests that
showed them to a judge. Their hashes and the passages that verdicts quote are here."""


class QuestionMethod(Method[QuestionState, Setup]):
    state = QuestionState
    LIBRARIES = (*READING_LIBRARIES, *CLAIM_LIBRARIES)
    WORDING = frozenset({"notes", "limits", "method", "changes", "reason", "description"})
    BUNDLE_PAGE = _BUNDLE_PAGE

    def read_setup(self, file: StudyFile) -> Setup:
        return files.read_setup(file)

    def rules(self, plan: Plan) -> dict[str, str]:
        return rule_versions(plan)

    def editor(self, setup: Setup, state: QuestionState, place: str) -> QuestionPlanEditor:
        return QuestionPlanEditor(setup, state, place)

    def pilots(self, setup: Setup) -> tuple[ListedPilot, ...]:
        return tuple(pilots_before(setup))

    def rescore(self, state: QuestionState, setup: Setup | None) -> None:
        state.append(rereadings(state))
        PendingScores(state, setup.folder if setup else None).score_pending()
        carry_adjudications(state)
        check_citations(state)
        seal_figures(state)

    def outputs(self, state: QuestionState, private: bool) -> Outputs:
        return self._outputs(state, cache(partial(findings_of, state)))

    def report_outputs(self, state: QuestionState, private: bool) -> Outputs:
        return self._outputs(state, cache(partial(findings_to_cache, state)))

    def cached_report(
        self, archive: Reader, round: int | None
    ) -> tuple[QuestionState, Outputs] | None:
        if (findings := cached_findings(archive, round)) is None:
            return None
        state = state_of_plans(archive)
        return state, self._outputs(state, lambda: findings)

    def _outputs(self, state: QuestionState, findings: Callable[[], StudyFindings]) -> Outputs:
        document = cache(lambda: document_of(findings()))
        return Outputs(
            findings=findings,
            document=document,
            exhibits=lambda: evidence_of(state, findings(), document()),
            columns=tables.columns_of(state),
            rows=partial(tables.rows_of, state),
            in_sheet=tables.in_sheet,
            caveats=lambda: _caveats(state, findings),
        )

    def headline(self, findings: Mapping[str, Any]) -> dict[str, Figure]:
        return {
            f"{each['id']}, {name}": Figure.of_rate(each[name])
            for each in findings["assistants"]
            for name in RATES
        }

    def withheld(self, state: QuestionState, options: BundleOptions) -> Withheld:
        return withheld_answers(state, options)

    def derive_again(self, state: QuestionState, replay: Replay, checker: Checker) -> None:
        verifying.derive_again(state, replay, checker)


def _caveats(state: QuestionState, latest: Callable[[], StudyFindings]) -> Iterator[str]:
    if len(state.rounds) > 1:
        yield f"The study has {len(state.rounds)} rounds. A report leads with one, and lists all."
    for round in state.each_round():
        findings = latest() if round is state.rounds[-1] else findings_of(state, all_rounds=False)
        for line in (
            *changes.lines(findings),
            *corrected.caveats(findings),
            *reviews.in_brief(findings),
        ):
            yield f"Round {round.number}: {line}" if len(state.rounds) > 1 else line
    for later in range(2, len(state.rounds) + 1):
        yield from rounds.caveats(compare_rounds(state, None, later, latest().rounds))


METHOD = QuestionMethod()
