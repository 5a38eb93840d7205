"""Choose the answers that a page holds, and give each its counts in the page's figures."""

import json
from collections.abc import Iterable, Iterator, Mapping
from heapq import nsmallest

from answerprobe.questions.findings.citations import CAUSES
from answerprobe.questions.findings.model import StudyFindings
from answerprobe.questions.findings.names import language_name
from answerprobe.questions.report.counts import Counts, add_counts, linked_figures, scope_of
from answerprobe.questions.report.exhibits import Exhibits, note_earlier_verdicts
from answerprobe.questions.report.figure_titles import ORIGINS, count_of, view_title
from answerprobe.questions.report.links import BEFORE, MOST_ANSWERS, NOW, REGISTERED, round_view
from answerprobe.questions.report.wording import TONES, labels_of
from answerprobe.questions.state.scope import Scope
from answerprobe.questions.state.study import QuestionState
from answerprobe.rendering.document import Document
from answerprobe.rendering.page import Count, Evidence, Exhibit
from answerprobe.rendering.wording import spaced

_MOST_BYTES = 100_000_000
_SPACED = {name: spaced(name) for name in (*TONES, "not_fetched")}


def evidence_of(study: QuestionState, findings: StudyFindings, document: Document) -> Evidence:
    linked = linked_figures(document)
    scopes = {view: scope_of(study, view) for view in (NOW, *linked)}
    labels = {e.id: e.name or e.id for plan in study.plans for e in plan.assistants}
    labels |= labels_of(findings)
    others = _others(study, scopes)
    exhibits = _within_size(_exhibits(study, labels, others))
    entities = {e.id: e.name for plan in study.plans for e in plan.entities or ()}
    figures: dict[str, Count] = {}
    counts: dict[str, Counts] = {id: {} for id in exhibits}
    for id, exhibit in exhibits.items():
        exhibit["counts"] = counts[id]
    for view, own in linked.items():
        add_counts(study, scopes[view], own, counts)
        figures |= {each.key: count_of(each, labels, entities) for each in own}
    for view in (REGISTERED, BEFORE):
        if view in scopes:
            note_earlier_verdicts(study, scopes[view], view_title(view), exhibits)
    listed = sum(id in exhibits for id in study.slots)
    if listed == len(study.slots) and others.keys() - exhibits.keys():
        # The page itself says so only where the answers in force are a sample.
        for each in (e for own in linked.values() for e in own if e.view or e.name == "withdrawn"):
            figures[each.key]["title"] += " (a sample: the page lacks room for all that it counts)"
    languages = {each.language for plan in study.plans for each in plan.questionsets}
    return Evidence(
        noun="answers",
        introduction=" ".join(_introduction(study, listed, others)),
        menus=("assistant", "language", "result", "subject", "link", "support", "plan", "round"),
        labels={
            "assistant": labels,
            "language": {each: language_name(each) for each in sorted(languages)},
            **dict.fromkeys(("result", "outcome", "link"), _SPACED),
            "cause": CAUSES,
            "wrong value": ORIGINS,
        },
        exhibits=_in_order(study, others, exhibits),
        figures=figures,
        sampled_from=len(study.slots) if listed < len(study.slots) else None,
    )


def _others(study: QuestionState, scopes: Mapping[str, Scope]) -> dict[str, tuple[int, Scope]]:
    """Return the round and scope of each slot that is withdrawn, or in another linked round."""
    found = {}
    if len(study.round.scopes) > 1:
        earlier = [scopes[view].slots for view in (REGISTERED, BEFORE) if view in scopes]
        for id, (scope, state) in study.round.ever_planned().items():
            if id not in study.slots and (state.settled or any(id in each for each in earlier)):
                found[id] = study.round.number, scope
    for each in study.rounds:
        if round_view(each.number) in scopes:
            found |= dict.fromkeys(each.scope.slots, (each.number, each.scope))
    return found


def _exhibits(
    study: QuestionState, labels: Mapping[str, str], others: Mapping[str, tuple[int, Scope]]
) -> Iterator[Exhibit]:
    made = Exhibits(study, labels)
    # Ids are hashes, so the lowest are a fair sample, and the same one every time.
    for id in nsmallest(MOST_ANSWERS, study.slots):
        yield made.in_force(id)
    for id in nsmallest(MOST_ANSWERS, others):
        yield made.other(id, *others[id])


def _within_size(exhibits: Iterable[Exhibit]) -> dict[str, Exhibit]:
    found, size = {}, 0
    for each in exhibits:
        found[each["id"]] = each
        if (size := size + len(json.dumps(each))) > _MOST_BYTES:
            break
    return found


def _in_order(
    study: QuestionState, others: Mapping[str, tuple[int, Scope]], exhibits: Mapping[str, Exhibit]
) -> list[Exhibit]:
    """Those in force come first, question by question."""
    places = {(language, q.id): n for n, (language, q) in enumerate(study.plan.questions())}
    listed = [state.slot for id, state in study.slots.items() if id in exhibits]
    listed.sort(key=lambda slot: places[slot.language, slot.question.id])
    return [exhibits[id] for id in (*(slot.id for slot in listed), *others) if id in exhibits]


def _introduction(
    study: QuestionState, listed: int, others: Mapping[str, tuple[int, Scope]]
) -> Iterator[str]:
    planned, rounds = len(study.slots), {number for number, _ in others.values()}
    if listed == planned:
        yield "Every planned answer is here, in the assistant's own words and shown as plain text."
    else:
        yield (
            f"This page holds a fair sample of {listed:,} of the {planned:,} planned answers, and "
            f"leaves out {planned - listed:,}. The figures above count them all, and "
            "“answerprobe export” lists them all."
        )
    if study.round.number in rounds:
        yield "To read the withdrawn answers, choose them under Plan."
    if rounds - {study.round.number}:
        yield "To read another round's answers, choose it under Round."
