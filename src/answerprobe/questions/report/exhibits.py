"""A question study's answers, as its page shows them."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache
from urllib.parse import urlsplit

from answerprobe.archive import Reader
from answerprobe.providers.readings import Source
from answerprobe.questions.claims import Claim
from answerprobe.questions.findings.answers import Answer, answer_of
from answerprobe.questions.findings.breakdowns import Parts
from answerprobe.questions.findings.citations import CheckedCitations
from answerprobe.questions.findings.mentions import names_in
from answerprobe.questions.findings.names import locale_of
from answerprobe.questions.findings.questions import standing
from answerprobe.questions.findings.rates import counted_score
from answerprobe.questions.findings.tags import tags_of
from answerprobe.questions.report.citations import citation_tags, pairs_of
from answerprobe.questions.report.conditions import conditions_text
from answerprobe.questions.report.name_marks import name_marks
from answerprobe.questions.report.remarks import labels_in, review_remarks
from answerprobe.questions.report.wording import HIDDEN, TONES
from answerprobe.questions.state.reviews import Coding, Review
from answerprobe.questions.state.scope import Scope
from answerprobe.questions.state.slots import SlotState
from answerprobe.questions.state.study import QuestionState
from answerprobe.questions.state.verdicts import Adjudicated, verdicts_at
from answerprobe.rendering.layout import moment
from answerprobe.rendering.page import Exhibit, Link, Links, Mark
from answerprobe.rendering.wording import spaced
from answerprobe.terminal import counted, one_line
from answerprobe.values.facts import Fact

_MOST_CHARACTERS = 20_000
_MOST_LINKS = 100


class Exhibits:
    def __init__(self, study: QuestionState, labels: Mapping[str, str]) -> None:
        self._study, self._labels = study, labels
        self._parts = cache(lambda scope: Parts(scope.plan))
        self._reviews = _reviews(study)

    def in_force(self, id: str) -> Exhibit:
        study = self._study
        exhibit, text = self._of(id, study.scope)
        if study.round.pages.dates and counted_score(study.slots[id]):
            checked = CheckedCitations(study, study.slots[id])
            exhibit["pairs"] = pairs_of(checked, text)
            exhibit["tags"] |= citation_tags(checked, text)
        if len(study.round.scopes) > 1:
            exhibit["tags"]["plan"] = ["in force"]
        if len(study.rounds) > 1:
            exhibit["tags"]["round"] = [str(study.round.number)]
        return exhibit

    def other(self, id: str, round: int, scope: Scope) -> Exhibit:
        """Return a withdrawn answer, or one of another round. No list has it unless asked to."""
        exhibit, _ = self._of(id, scope)
        exhibit["tags"]["listed"] = ["on request"]
        if round == self._study.round.number:
            exhibit["tags"]["plan"] = ["withdrawn"]
            exhibit["about"] += f" · was {exhibit['status']} · in no figure as amended"
            exhibit["status"], exhibit["tone"] = "withdrawn", "gone"
        else:
            exhibit["tags"]["round"] = [str(round)]
            exhibit["about"] += f" · round {round}"
        return exhibit

    def _of(self, id: str, scope: Scope) -> tuple[Exhibit, str]:
        archive, state = self._study.archive, scope.slots[id]
        answer, label = answer_of(archive, state), self._labels[state.slot.assistant.id]
        tags, text = tags_of(state, self._parts(scope)), answer.text or ""
        exhibit = _exhibit(answer, state, label, scope.plan.fact_by_id, tags)
        exhibit["marks"] += name_marks(names_in(archive, scope, state), text, scope.plan)
        reviews = review_remarks(scope, self._reviews.get(id, ()))
        if remarks := [*reviews, *_adjudications(archive, state)]:
            exhibit["remarks"] = remarks
        if spellings := _spellings(exhibit):
            exhibit["spellings"] = spellings
        return exhibit, text


def note_earlier_verdicts(
    study: QuestionState, earlier: Scope, when: str, exhibits: Mapping[str, Exhibit]
) -> None:
    """An answer shows its latest verdicts, and an earlier figure may have counted others."""
    for id, exhibit in exhibits.items():
        then, now = earlier.slots.get(id), study.slots.get(id)
        if then is None or (now and (then.score, then.outcome) == (now.score, now.outcome)):
            continue
        result, claims = standing(then), answer_of(study.archive, then).claims
        if [result] != exhibit["tags"]["result"]:
            exhibit["about"] += f" · {when.lower()}: {spaced(result)}"
        verdicts = [f"“{one_line(each.quote, 80)}” {each.verdict}" for each in claims]
        exhibit["fields"].append((when, "; ".join([spaced(result), *verdicts])))


def _reviews(study: QuestionState) -> dict[str, list[Review | Coding]]:
    given: dict[str, list[Review | Coding]] = defaultdict(list)
    for round in study.rounds:
        for each in labels_in(round):
            given[each.slot].append(each)
    return given


def _adjudications(archive: Reader, state: SlotState) -> Iterator[tuple[str, str]]:
    for decided, _ in () if state.withheld else state.adjudications:
        if isinstance(verdicts := verdicts_at(archive, decided), Adjudicated):
            made = verdicts.adjudication
            yield f"Adjudicated by {made.adjudicator}", f"{spaced(made.verdict)}: {made.reason}"


def _spellings(exhibit: Exhibit) -> list[str]:
    """Return both forms of each host beyond ASCII. Neither is shown: letters can look alike."""
    found: dict[str, None] = {}
    for url in (link["url"] for each in exhibit["links"] for link in each["links"]):
        if not url.isascii() or "xn--" in url.lower():
            with suppress(ValueError):
                encoded = (urlsplit(url).hostname or "").encode("idna")
                found[encoded.decode()] = None
                found[encoded.decode("idna")] = None
    return list(found)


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
    if answer.undecided:
        about.append(f"undecided: {', '.join(answer.undecided)}")
    if answer.disputed:
        about.append("disputed")
    if answer.withheld:
        about.append("withheld by the study's author")
    if len(text) > _MOST_CHARACTERS:
        about.append(f"only the first {_MOST_CHARACTERS:,} of {len(text):,} characters are shown")
    fields = {
        "Id": answer.id,
        "Question": answer.question,
        "Tags": "; ".join(f"{k}: {v}" for k, v in (state.slot.question.tags or {}).items()),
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
