"""Put answers to the scorers in turn, and archive the verdicts or why there are none."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from answerprobe.archive import Draft, Reader
from answerprobe.calling.keys import Scrubber
from answerprobe.progress import tracked
from answerprobe.providers.readings import Reading
from answerprobe.questions.claims import Assessment
from answerprobe.questions.plan.model import Plan
from answerprobe.questions.plan.slots import Slot
from answerprobe.questions.scorers import rules
from answerprobe.questions.scorers.base import Case, ReplyNeeded, ScorerError
from answerprobe.questions.scorers.by_rules import Rules
from answerprobe.questions.scorers.chain import ScorerVerdicts, combined, next_verdicts
from answerprobe.questions.scoring.cases import SlotResources, archived_case, case_of
from answerprobe.questions.scoring.versions import rule_versions
from answerprobe.questions.scoring.workers import by_rules
from answerprobe.questions.state.attempts import Attempt
from answerprobe.questions.state.scope import Scope
from answerprobe.questions.state.slots import SlotState
from answerprobe.questions.state.study import QuestionState
from answerprobe.questions.state.verdicts import Unscored, VerdictsEntry, verdicts_at

_PER_COMMIT = 500
_LONGEST_AT_ONCE = 20_000


@dataclass(frozen=True)
class Request:
    """A message that a scorer's model has yet to answer."""

    state: SlotState
    basis: str
    callee: str
    about: str
    text: str


class PendingScores:
    """Scores what is pending, in as many passes as the scorers' models need."""

    def __init__(self, study: QuestionState, folder: Path | None) -> None:
        """Without the study's `folder`, a scorer that cannot be repeated keeps its verdicts."""
        self._study, self._folder = study, folder
        self._done: dict[tuple[str, str], list[ScorerVerdicts]] = {}
        """The verdicts so far on answers that await a model, by slot and basis."""
        self._files: dict[tuple[str, str | None], str] = {}
        self._asked: set[tuple[str, str]] = set()
        self._failed: set[tuple[str, str]] = set()

    def score_pending(self) -> list[Request]:
        """Archive verdicts where none are yet. Return the requests that have not been made yet."""
        study, requests = self._study, []
        for round, scope in ((r, scope) for r in study.rounds for scope in r.reported):
            if scope is not round.scope and scope.rules != rule_versions(scope.plan):
                continue  # the registered plan, under rules that this release no longer has
            drafts = []
            for state, case, done in self._pending(scope):
                found = self._score(scope, state, case, done)
                if isinstance(found, Request):
                    requests.append(found)
                elif found:
                    drafts.append(found)
                if len(drafts) == _PER_COMMIT:
                    study.writer.append(drafts)
                    drafts = []
            study.append(drafts)
        # By slot id, so that a budget that runs out leaves no one assistant's answers unscored.
        return sorted(requests, key=lambda each: each.state.slot.id)

    def _pending(self, scope: Scope) -> Iterator[tuple[SlotState, Case, list[ScorerVerdicts]]]:
        archive, new = self._study.archive, []
        pending = [state for state in scope.slots.values() if state.unscored]
        # The rules keep recent facts parsed, so one question's answers are scored together.
        pending.sort(key=lambda state: (state.slot.language, state.slot.question.id))
        for state in pending:
            if (key := (state.slot.id, scope.basis(state.slot))) in self._done:
                yield state, archived_case(archive, scope, state), self._done.pop(key)
            elif key not in self._failed and not state.withheld:
                new.append(state)
        cases = (archived_case(archive, scope, state) for state in new)
        found = by_rules(cases, len(new) if starts_with_rules(scope.plan) else 0)
        for state, (case, ruled) in zip(new, tracked("Scoring", found, len(new)), strict=True):
            yield state, case, _first_verdicts(scope, ruled)

    def _score(
        self, scope: Scope, state: SlotState, case: Case, done: list[ScorerVerdicts]
    ) -> Draft | Request | None:
        archive, key = self._study.archive, (state.slot.id, scope.basis(state.slot))
        resources = SlotResources(self._folder, archive, state.judge_replies, self._files)
        kept = _last_verdicts(archive, state) if scope.plan.scorers and not self._folder else ()
        assert state.collected is not None
        attempt = state.collected.attempt
        try:
            try:
                return _entry(scope, state.slot, attempt, case, done, resources, kept).draft()
            except ReplyNeeded as needed:
                self._done[key], name = done, list(scope.plan.chain)[len(done)]
                asked = state.slot.id, needed.about
                in_force = scope is self._study.rounds[state.slot.round - 1].scope
                if self._folder and in_force and asked not in self._asked:
                    self._asked.add(asked)
                    return Request(state, key[1], name, needed.about, needed.message())
                if needed.problem is None and asked not in self._asked:
                    return None
                problem = needed.problem or "no whole reply came; the attempts table has its calls"
                scorer = scope.plan.chain[name]
                raise ScorerError(f"{scorer.describe()} failed: {problem}") from None
        except ScorerError as error:
            self._failed.add(key)
            self._done.pop(key, None)
            reason = Scrubber(()).text(str(error))
        if reason == state.problem:
            return None
        return Unscored(slot=state.slot.id, attempt=attempt, basis=key[1], reason=reason).draft()


def derived_again(
    scope: Scope,
    slot: Slot,
    archived: VerdictsEntry,
    case: Case,
    ruled: Assessment | None,
    resources: SlotResources,
) -> VerdictsEntry | None:
    """Return the verdicts that follow from an answer and the archived replies, with no call."""
    done, kept = _first_verdicts(scope, ruled), archived.scorers or ()
    with suppress(ScorerError, ReplyNeeded):
        return _entry(scope, slot, archived.attempt, case, done, resources, kept)
    return None


def starts_with_rules(plan: Plan) -> bool:
    return isinstance(next(iter(plan.chain.values())), Rules)


def _first_verdicts(scope: Scope, ruled: Assessment | None) -> list[ScorerVerdicts]:
    """`ruled` is what the rules made of an answer, if they were applied beforehand."""
    if ruled is None or not starts_with_rules(scope.plan):
        return []
    return [ScorerVerdicts(scorer=next(iter(scope.plan.chain)), assessment=ruled)]


def score_at_once(scope: Scope, attempt: Attempt, reading: Reading) -> Draft | None:
    """Score an answer as it arrives, if the rules alone do and it is short."""
    plan, text = scope.plan, reading.text
    if plan.judge or plan.scorers or text is None or len(text) > _LONGEST_AT_ONCE:
        return None
    slot = scope.slots[attempt.slot].slot
    case = case_of(plan, slot, text, attempt.collected_at.date())
    with suppress(ScorerError):  # it is tried again after the run, which notes the reason
        return _entry(scope, slot, attempt.attempt, case, [], SlotResources(None)).draft()
    return None


def _entry(
    scope: Scope,
    slot: Slot,
    attempt: int,
    case: Case,
    done: list[ScorerVerdicts],
    resources: SlotResources,
    kept: Sequence[ScorerVerdicts] = (),
) -> VerdictsEntry:
    """Go on from the scorers that are `done`, adding to that list."""
    chain = scope.plan.chain
    for name, scorer in list(chain.items())[len(done) :]:
        if scorer.IS_REPEATABLE or resources.folder:
            done.append(next_verdicts(chain, done, case, resources))
        elif own := [each for each in kept if each.scorer == name]:
            done.append(own[0])
        else:
            raise ScorerError(f"{scorer.describe()} has no archived verdicts")
    assessment, disputed = combined(chain, done, case)
    several = bool(scope.plan.judge or scope.plan.scorers)
    return VerdictsEntry(
        slot=slot.id,
        attempt=attempt,
        basis=scope.basis(slot),
        version=rules.VERSION,
        assessment=assessment,
        scorers=tuple(done) if several else None,
        disputed=disputed if several else None,
    )


def _last_verdicts(archive: Reader, state: SlotState) -> tuple[ScorerVerdicts, ...]:
    entries = map(archive.entry, reversed(state.entries))
    last = next((each for each in entries if each.kind == VerdictsEntry.KIND), None)
    return (last and verdicts_at(archive, last).scorers) or ()
