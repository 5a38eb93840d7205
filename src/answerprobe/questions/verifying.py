"""Derive each reading, verdict and sealed figure of a question study again."""

from collections import deque
from collections.abc import Iterable
from contextlib import suppress
from itertools import chain, islice
from typing import Any, NamedTuple

from answerprobe import providers, stats
from answerprobe.archive import Entry
from answerprobe.errors import InputError
from answerprobe.lifecycle.checker import Checker
from answerprobe.lifecycle.entries import Amendment, Payload, Withholding, payload_of
from answerprobe.lifecycle.state import Replay
from answerprobe.lifecycle.versions import LANGUAGES, STATISTICS, Figure
from answerprobe.providers.body import Json, parse
from answerprobe.providers.conditions import Conditions, Sent
from answerprobe.questions.findings.sealing import RATES, sealed_figures
from answerprobe.questions.plan.model import Plan
from answerprobe.questions.plan.slots import Slot
from answerprobe.questions.scoring.adjudication import adjudicated, carried
from answerprobe.questions.scoring.cases import SlotResources, archived_case
from answerprobe.questions.scoring.rereading import read_again, unread_attempts
from answerprobe.questions.scoring.standing import claimed_and_derived
from answerprobe.questions.scoring.verdicts import derived_again, starts_with_rules
from answerprobe.questions.scoring.versions import CLAIM_LIBRARIES, READING_LIBRARIES
from answerprobe.questions.scoring.workers import Ruled, RulesPool
from answerprobe.questions.sources.verifying import with_pages_checked
from answerprobe.questions.state.attempts import (
    AboutSlot,
    Attempt,
    JudgeAttempt,
    JudgeReading,
    ReadingEntry,
    Rereading,
    kept,
)
from answerprobe.questions.state.draws import draw_of
from answerprobe.questions.state.figures import SealedFigures
from answerprobe.questions.state.reviews import Draw
from answerprobe.questions.state.rounds import NewRound
from answerprobe.questions.state.scope import Scope
from answerprobe.questions.state.slots import SlotState
from answerprobe.questions.state.study import QuestionState
from answerprobe.questions.state.verdicts import Adjudicated, VerdictsEntry
from answerprobe.terminal import counted

_READING = ("reading", *READING_LIBRARIES)
_VERDICTS = ("claims", "judge", LANGUAGES, "Unicode", *CLAIM_LIBRARIES)
_TALLIES = ("id", "slots", "unscored", "claims")
_ENTRIES_FOR_AN_ANSWER = 3


class _Waiting(NamedTuple):
    """Archived verdicts, while the rules are applied to their answer."""

    entry: Entry
    archived: VerdictsEntry
    scope: Scope
    slot: Slot
    resources: SlotResources


_Pool = RulesPool[_Waiting]


def derive_again(study: QuestionState, replay: Replay, checker: Checker) -> None:
    registered = study.last, study.plan, study.rules
    first = list(islice(replay, 1))  # the replay begins by admitting the rules
    answers = study.archive.length() // _ENTRIES_FOR_AN_ANSWER
    with _Pool(answers if starts_with_rules(study.plan) else 0) as pool:
        checks = _Checks(study, checker, pool)
        checks.check_standing(*registered)
        for entry, payload in with_pages_checked(study, chain(first, replay), checker):
            checks.check(entry, payload)
        checks.finish()


class _Checks:
    def __init__(self, study: QuestionState, checker: Checker, pool: _Pool) -> None:
        self._study, self._checker, self._pool = study, checker, pool
        self._unread: deque[tuple[Entry, Attempt]] = deque()
        """The attempts whose readings must come next."""
        self._was_amended = False
        self._scrubbed = 0

    def check(self, entry: Entry, payload: Payload) -> None:
        if not isinstance(payload, AboutSlot):  # it may change the rules or the libraries
            self._compare_all(self._pool.finish())
        with self._study.in_round(self._study.round_of(payload).number):
            self._check(entry, payload)

    def _check(self, entry: Entry, payload: Payload) -> None:
        self._note_rereadings()
        if not isinstance(payload, Withholding):
            self._checker.sealed = None
        if self._unread:
            self._check_reading(*self._unread.popleft(), entry, payload)
            return
        match payload:
            case Attempt():
                self._unread.append((entry, payload))
            case ReadingEntry():
                raise self._checker.fault(entry, "follows no attempt")
            case VerdictsEntry():
                self._check_verdicts(entry, payload)
            case SealedFigures():
                self._check_figures(entry, payload)
            case Draw():
                drawn = draw_of(self._study, payload.sample, payload.with_labels)
                self._checker.compare(entry, payload.payload(), drawn.payload(), "its seed")
            case Amendment() | NewRound():
                self._was_amended = True
        if isinstance(payload, Amendment):
            self.check_standing(entry, self._study.plan_of(payload.plan), payload.rules)

    def check_standing(self, entry: Entry, plan: Plan, rules: dict[str, str]) -> None:
        if LANGUAGES in rules:  # 0.1.0 scored no samples
            claimed, derived = claimed_and_derived(plan, rules)
            self._checker.compare(
                entry, claimed, derived, "the plan", rests_on=_VERDICTS, rules=rules
            )

    def finish(self) -> None:
        self._compare_all(self._pool.finish())
        self._note_rereadings()
        for attempt, _ in self._unread:
            raise self._checker.fault(attempt, "has no reading")
        if self._scrubbed:
            requests = counted(self._scrubbed, "request")
            self._checker.skip(f"The question in {requests} was not checked, as a key was cut out.")
        for reason, answers in self._study.withholdings:
            self._checker.skip(
                f"For {counted(len(answers), 'withheld answer')}, the outcomes, verdicts and "
                f"reviewers' opinions are as the author states them. The reason: {reason}"
            )

    def _note_rereadings(self) -> None:
        for entry in unread_attempts(self._study) if self._was_amended else ():
            self._unread.append((entry, payload_of(self._study.archive, entry, Attempt)))
        self._was_amended = False

    def _check_reading(self, made: Entry, attempt: Attempt, entry: Entry, payload: Payload) -> None:
        study, checker, is_first = self._study, self._checker, made is self._study.last
        own = JudgeReading if isinstance(attempt, JudgeAttempt) else ReadingEntry
        if not isinstance(payload, ReadingEntry) or type(payload) is not (
            own if is_first else Rereading
        ):
            raise checker.fault(entry, f"stands where a reading of entry {made.seq} must")
        if attempt.slot not in study.slots:
            raise checker.fault(made, "does not fit the plan")
        about = (attempt.slot, attempt.attempt, attempt.basis, study.rules.get("reading"))
        stated = (payload.slot, payload.attempt, payload.basis, payload.version)
        if stated != about or payload.attempt_entry != (None if is_first else made.seq):
            raise checker.fault(
                entry, f"is not the reading of entry {made.seq} by the plan's rules"
            )
        if entry.withheld:
            return
        archived, derived = payload.reading.payload(), read_again(study, attempt).reading.payload()
        if is_first and type(attempt) is Attempt and attempt.origin == "api":
            self._check_request(made, attempt)
        # The list of public suffixes gives a source's domain, and nothing else.
        only_domains = _without_domains(archived) == _without_domains(derived)
        rests_on = _READING if only_domains else _READING[:1]
        checker.compare(
            entry, archived, derived, "the raw bytes", count_as="readings", rests_on=rests_on
        )

    def _check_request(self, entry: Entry, attempt: Attempt) -> None:
        first, slot = attempt.exchanges[0], self._study.slots[attempt.slot].slot
        if first.request is None and first.response is None:
            return  # nothing left the machine
        body = parse(self._study.archive.blob(first.request or "")) or {}
        asked = providers.asks_only(body, slot.assistant.system, slot.question.text)
        self._scrubbed += not asked and first.scrubbed
        if (asked or first.scrubbed) and _has_conditions(body, slot.assistant, attempt.sent):
            return
        if not self._checker.note_older(self._study.rules, ["reading"]):
            raise self._checker.fault(entry, "did not send its slot's question and conditions")
        self._checker.skip(
            "Some requests are not those that this release would send for their slot's question "
            "and conditions."
        )

    def _check_verdicts(self, entry: Entry, archived: VerdictsEntry) -> None:
        scope, state = self._scored_by(entry, archived)
        assert state.collected is not None
        if (archived.attempt, archived.version) != (state.collected.attempt, scope.rules["claims"]):
            raise self._checker.fault(entry, "is not about its slot's answer by the plan's rules")
        if entry.withheld:
            return
        if isinstance(archived, Adjudicated):
            self._compare(entry, scope, archived, self._adjudicated(state, archived), ("claims",))
            return
        archive = self._study.archive
        resources = SlotResources(None, archive, state.judge_replies)
        waiting = _Waiting(entry, archived, scope, state.slot, resources)
        self._compare_all(self._pool.add(waiting, archived_case(archive, scope, state)))

    def _compare_all(self, done: Iterable[Ruled[_Waiting]]) -> None:
        for (entry, archived, scope, slot, resources), case, ruled in done:
            derived = derived_again(scope, slot, archived, case, ruled, resources)
            self._compare(entry, scope, archived, derived, _VERDICTS)

    def _compare(
        self,
        entry: Entry,
        scope: Scope,
        archived: VerdictsEntry,
        derived: VerdictsEntry | None,
        rests_on: tuple[str, ...],
    ) -> None:
        # Older rules cut their claims otherwise, so there the verdicts on each fact are compared.
        meaning = _gist if self._checker.note_older(scope.rules, rests_on) else _meaning
        for scorer in (each for each in scope.plan.chain.values() if not each.IS_REPEATABLE):
            self._checker.skip(
                f"The verdicts of {scorer.describe()} are as archived. It was not run."
            )
        self._checker.compare(
            entry,
            meaning(archived),
            derived and meaning(derived),
            "the answer",
            count_as="verdicts",
            rests_on=rests_on,
            rules=scope.rules,
        )

    def _scored_by(self, entry: Entry, verdicts: VerdictsEntry) -> tuple[Scope, SlotState]:
        is_decision = isinstance(verdicts, Adjudicated)
        for scope in [self._study.scope] if is_decision else self._study.round.reported:
            state = scope.slots.get(verdicts.slot)
            awaits = state and (state.score if is_decision else state.unscored)
            if state and awaits and verdicts.basis == scope.basis(state.slot):
                return scope, state
        raise self._checker.fault(entry, "scores no answer that awaited verdicts")

    def _adjudicated(self, state: SlotState, archived: Adjudicated) -> Adjudicated | None:
        if archived.carried_from:
            decision = self._study.round.decisions.get(archived.carried_from)
            return decision and carried(self._study, decision)
        with suppress(InputError):
            return adjudicated(self._study, state, archived.adjudication)
        return None

    def _check_figures(self, entry: Entry, archived: SealedFigures) -> None:
        checker, version = self._checker, {STATISTICS: archived.statistics}
        where = f"Entry {entry.seq} of {self._study.archive.path}"
        checker.admit(version, {STATISTICS: stats.VERSION}, where)
        try:
            stated = _with_numbers(archived)
        except (LookupError, TypeError, ValueError):
            raise checker.fault(entry, "is malformed") from None
        derived = _with_numbers(sealed_figures(self._study)) | version
        # These only count entries, so they hold under any statistics.
        checker.compare(entry, _tallies(stated), _tallies(derived), "the verdicts")
        checker.compare(
            entry,
            stated,
            derived,
            "the verdicts",
            count_as="figures",
            rests_on=[STATISTICS],
            rules=version,
        )
        checker.sealed = stated


def _meaning(verdicts: VerdictsEntry) -> dict[str, Any]:
    return verdicts.model_dump(mode="json", exclude={"version"})


def _gist(verdicts: VerdictsEntry) -> list[object]:
    claims = verdicts.assessment.claims
    decided = {(each.fact, each.verdict) for each in claims if each.verdict != "unverifiable"}
    return [verdicts.assessment.opinion, decided]


def _without_domains(reading: dict[str, Any]) -> dict[str, Any]:
    roles = [role for role in ("cited", "retrieved") if role in reading]
    return reading | {role: [each | {"domain": None} for each in reading[role]] for role in roles}


def _with_numbers(figures: SealedFigures) -> dict[str, Any]:
    """An entry holds no floats, so its shares are text."""
    data = figures.payload()
    for assistant in (
        *data["assistants"],
        *data.get("as_registered", ()),
        *data.get("earlier_rounds", ()),
    ):
        corrected = assistant.get("corrected") or {}
        for rate in (*(assistant[name] for name in RATES), *corrected.values()):
            rate |= Figure.of_rate(rate)._asdict()
    return data


def _tallies(figures: dict[str, Any]) -> dict[str, Any]:
    tallies = [kept(each, *_TALLIES) for each in figures["assistants"]]
    return kept(figures, "seal", "reviews", "labels") | {"assistants": tallies}


def _has_conditions(body: Json, assistant: Conditions, stated: Sent | None) -> bool:
    route = providers.route_for(assistant.model)
    if route is None or stated is None or any(providers.departures(route, assistant, stated)):
        return False
    try:
        return route.sent(body) == stated
    except (LookupError, TypeError, ValueError, AttributeError, StopIteration):
        return False
