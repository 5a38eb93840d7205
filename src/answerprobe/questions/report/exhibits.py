"""A question study's answers, as the evidence behind the figures of its page."""

import json
from collections.abc import Iterator, Mapping, Sequence

from answerprobe.providers.readings import Source
from answerprobe.questions.claims import Claim
from answerprobe.questions.findings.answers import Answer, answer_of
from answerprobe.questions.findings.citations import CAUSES, CheckedCitations
from answerprobe.questions.findings.mentions import names_in
from answerprobe.questions.findings.model import StudyFindings
from answerprobe.questions.findings.names import language_name, locale_of
from answerprobe.questions.findings.questions import standing
from answerprobe.questions.findings.rates import counted_score
from answerprobe.questions.findings.tags import Tagger
from answerprobe.questions.report.citations import pairs_of, tags_of
from answerprobe.questions.report.name_marks import name_labels, name_marks
from answerprobe.questions.report.sections.citations import ORIGINS
from answerprobe.questions.report.wording import (
    HIDDEN,
    TONES,
    conditions_text,
    labels_of,
)
from answerprobe.questions.state.slots import SlotState
from answerprobe.questions.state.study import QuestionState
from answerprobe.rendering.layout import moment
from answerprobe.rendering.page import Evidence, Exhibit, Link, Links, Mark
from answerprobe.rendering.wording import spaced
from answerprobe.terminal import counted, one_line
from answerprobe.values.facts import Fact

_MOST_ANSWERS = 10_000
_MOST_BYTES = 100_000_000
_MOST_CHARACTERS = 20_000
_MOST_LINKS = 100
_SPACED = (*TONES, "cited_of_fetched", "not_observable", "not_fetched")


def evidence_of(study: QuestionState, findings: StudyFindings) -> Evidence:
    labels, tagger = labels_of(findings), Tagger(study)
    exhibits: dict[str, Exhibit] = {}
    size = 0
    # Ids are hashes, so the lowest are a fair sample, and the same one every time.
    for slot in sorted(study.slots)[:_MOST_ANSWERS]:
        state = study.slots[slot]
        label, answer = labels[state.slot.assistant.id], answer_of(study.archive, state)
        exhibits[slot] = _exhibit(answer, state, label, study.plan.fact_by_id, tagger.tags(state))
        names = names_in(study.archive, study.scope, state)
        exhibits[slot]["marks"] += name_marks(names, answer.text or "", study.plan)
        if findings.citations and counted_score(state):
            checked, text = CheckedCitations(study, state), answer.text or ""
            exhibits[slot]["pairs"] = pairs_of(checked, text)
            exhibits[slot]["tags"] |= tags_of(checked, text)
        if (size := size + len(json.dumps(exhibits[slot]))) > _MOST_BYTES:
            break
    places = {(language, q.id): n for n, (language, q) in enumerate(study.plan.questions())}
    listed = [state.slot for slot, state in study.slots.items() if slot in exhibits]
    listed.sort(key=lambda slot: places[slot.language, slot.question.id])
    words = {name: spaced(name) for name in _SPACED}
    worded = dict.fromkeys(
        ("result", "outcome", "counted in", "own page", "own site", "link"), words
    )
    worded |= {"cause": CAUSES, "wrong value": ORIGINS}
    languages = {each.language: language_name(each.language) for each in findings.questionsets}
    return Evidence(
        noun="answers",
        introduction=_introduction(len(exhibits), len(study.slots)),
        menus=("assistant", "language", "result", "subject", "link", "support"),
        labels={"assistant": labels, "language": languages, **worded, **name_labels(study.plan)},
        exhibits=[exhibits[slot.id] for slot in listed],
    )


def _introduction(listed: int, planned: int) -> str:
    if listed == planned:
        return "Every planned answer is here, in the assistant's own words and shown as plain text."
    return (
        f"This page holds a fair sample of {listed:,} of the {planned:,} planned answers, and "
        f"leaves out {planned - listed:,}. The figures above count them all, and "
        "“answerprobe export” lists them all."
    )


def _exhibit(
    answer: Answer,
    state: SlotState,
    assistant: str,
    facts: Mapping[str, Fact],
    tags: dict[str, list[str]],
) -> Exhibit:
    text, status = answer.text or "", standing(state)
    about = [assistant, answer.language, f"repeat {answer.repeat}"]
    if answer.reason:
        about.append(one_line(answer.reason, 300))
    if answer.disputed:
        about.append("disputed")
    if answer.withheld:
        about.append("withheld by the study's author")
    if len(text) > _MOST_CHARACTERS:
        about.append(f"only the first {_MOST_CHARACTERS:,} of {len(text):,} characters are shown")
    fields = {
        "Id": answer.id,
        "Question": answer.question,
        "Conditions": conditions_text(state.slot.assistant),
        "Returned model": answer.model and one_line(answer.model, 200),
        "Collected": answer.collected_at
        and moment(answer.collected_at) + ", imported" * answer.imported,
        "Queries": one_line("; ".join(answer.queries), 1000),
        "Scorers": "; ".join(f"{k}: {spaced(v or 'passed')}" for k, v in answer.scorers.items()),
        "Seems to be in": answer.other_language,
    }
    return Exhibit(
        id=answer.id,
        title=answer.question_text,
        about=" · ".join(about),
        tone=TONES[status],
        status=spaced(status),
        language=answer.language,
        direction=_direction(answer.language),
        text=text[:_MOST_CHARACTERS],
        text_direction=_direction(answer.other_language or answer.language),
        marks=[_mark(c, facts) for c in sorted(answer.claims, key=lambda claim: claim.start)],
        links=list(_sources(answer)),
        fields=[(name, value) for name, value in fields.items() if value],
        tags=tags,
    )


def _mark(claim: Claim, facts: Mapping[str, Fact]) -> Mark:
    fields = [("Read as", claim.value)]
    if fact := facts.get(claim.fact or ""):
        checked = f"checked {fact.checked}" if fact.checked else "not checked"
        fields.append(("Fact", f"{fact.subject}, {fact.label} ({checked})"))
        fields.append(("Reference", fact.value or "not published"))
        fields += [("Source", fact.source)] if fact.source else []
    return Mark(
        start=claim.start,
        end=claim.end,
        quote=claim.quote[:_MOST_CHARACTERS],
        tone=TONES[claim.verdict],
        ruling=claim.verdict,
        fields=[*fields, (f"Reason, by {claim.by}", claim.reason)],
    )


def _sources(answer: Answer) -> Iterator[Links]:
    if answer.withheld:
        return
    if answer.outcome != "observed" or not (answer.search or answer.cited or answer.retrieved):
        return
    if answer.cited is None:
        yield Links(title=f"Cited: {HIDDEN}", links=[])
    else:
        yield _links("Cited", answer.cited_sources, answer.text or "")
    if answer.retrieved_sources is None:
        yield Links(title=f"Retrieved: {HIDDEN}", links=[])
    else:
        yield _links("Retrieved and not cited", answer.retrieved_sources, "")


def _links(role: str, sources: Sequence[Source], text: str) -> Links:
    notes: dict[str, tuple[str, list[str]]] = {}
    for source in sources:
        _, said = notes.setdefault(source.page or source.url, (source.url, [source.title or ""]))
        if source.start is not None:
            statement = one_line(text[source.start : source.end], 160)
            said.append(f"for “\u2068{statement}\u2069”")  # isolated, to keep its own direction
    links = [Link(url=url, note="\n".join(filter(None, said))) for url, said in notes.values()]
    cut = f", the first {_MOST_LINKS} shown" * (len(links) > _MOST_LINKS)
    return Links(title=f"{role}: {counted(len(links), 'page')}{cut}", links=links[:_MOST_LINKS])


def _direction(language: str) -> str:
    locale = locale_of(language)
    return locale.text_direction if locale else "auto"
