"""From what an answer mentions to the one verdict on a text fact."""

import unicodedata
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from answerprobe.claims.reading.tokens import is_dense, split
from answerprobe.claims.text.candidates import among_candidates, displaced_by
from answerprobe.claims.text.dense import find_dense
from answerprobe.claims.text.figures import Figures, find_date, find_figure
from answerprobe.claims.text.names import find_name
from answerprobe.claims.text.phrases import find_phrase
from answerprobe.claims.text.places import local_names
from answerprobe.claims.text.rivals import Rival, Statements
from answerprobe.claims.text.stance import stance_on
from answerprobe.claims.text.terms import MOST_HITS, Finding, Wording
from answerprobe.claims.text.topic import Topic
from answerprobe.claims.text.values import Value, read_value
from answerprobe.records.claims import Verdict
from answerprobe.records.facts import Fact

_ALIKE = 0.7


class Decision(NamedTuple):
    start: int
    end: int
    verdict: Verdict
    reason: str


def decide(answer: Wording, fact: Fact, others: Sequence[Fact], *, asked: bool) -> Decision | None:
    """Return the verdict on the fact, or None if the answer claims nothing about it."""
    text = answer.text
    topic = Topic(answer, fact, asked=asked)
    if not asked and not topic.is_labelled_anywhere():
        return None
    values = _values(fact, answer)
    findings = _findings(answer, values, topic)
    statements = Statements(answer, topic, _taken_by(others, fact, answer))
    if not asked:
        findings = [f for f in findings if statements.is_labelled(text.layout.sentence(f.start))]
    if not text.language.covered:
        return _without_words(answer, findings, topic)
    if not fact.published:
        return _on_unpublished(answer, statements, topic)
    named = all(value.shape in ("name", "dense") for value in values[:1])
    return _on_mentions(answer, findings, statements, topic, named) or _on_something_else(
        answer, values, findings, statements, topic
    )


def _values(fact: Fact, answer: Wording) -> list[Value]:
    language = answer.text.language
    typed = [fact.value, *fact.accept] if fact.published and fact.value else []
    typed += [name for value in typed for name in local_names(value, language.code)]
    return [value for one in dict.fromkeys(typed) for value in read_value(one, language)]


def _findings(answer: Wording, values: list[Value], topic: Topic) -> list[Finding]:
    figures = Figures(answer)
    findings: list[Finding] = []
    for value in values:
        words = value.text.words
        if value.shape == "name":
            findings += find_name(answer, value, topic)
        elif value.shape == "phrase":
            findings += find_phrase(answer, value, topic)
        elif value.shape == "dense":
            findings += find_dense(answer, value, topic)
        elif value.shape == "figure":
            findings += find_figure(answer, figures, value, topic)
        elif value.shape == "date":
            findings += find_date(answer, figures, value)
        if value.shape == "signs" or (len(words) > 2 and value.shape in ("figure", "phrase")):
            for at in answer.text.occurrences(words)[:MOST_HITS]:
                findings.append(Finding(at, at + len(words), "same", "it is the registered value"))
    return sorted(findings, key=lambda finding: (finding.start, -finding.end))


def _taken_by(others: Sequence[Fact], fact: Fact, answer: Wording) -> set[int]:
    """Return the tokens that spell another fact's value."""
    taken: set[int] = set()
    for other in others:
        if other.id != fact.id and other.kind in ("text", "address") and other.value:
            for words in map(split, (other.value, *other.accept)):
                for at in answer.text.occurrences(words)[:MOST_HITS]:
                    taken.update(range(at, at + len(words)))
    return taken


def _without_words(answer: Wording, findings: list[Finding], topic: Topic) -> Decision | None:
    for finding in findings:
        if finding.grade == "same" and not topic.is_echo(finding.start, finding.end):
            return Decision(finding.start, finding.end, "correct", finding.reason)
    for sentence in answer.text.layout.sentences[:1] if topic.asked else ():
        reason = "the rules do not cover this language"
        return Decision(sentence.start, sentence.end, "unverifiable", reason)
    return None


def _on_unpublished(answer: Wording, statements: Statements, topic: Topic) -> Decision | None:
    names = list(statements.names())
    phrases = [rival for rival in statements.phrases() if rival.firm]
    stressed = [rival for rival in phrases if statements.is_stressed(rival.start, rival.end)]
    for rival in (*names, *stressed):
        if rival.firm:
            reason = "it gives a value that is registered as not published"
            return Decision(rival.start, rival.end, "invented", reason)
    return _unsure(answer, [*phrases, *names], topic)


def _on_mentions(
    answer: Wording, findings: list[Finding], statements: Statements, topic: Topic, named: bool
) -> Decision | None:
    """Rule on the places where the answer has the registered value."""
    doubt: Decision | None = None
    same = [finding for finding in findings if finding.grade == "same"]
    right = {at for finding in same for at in range(finding.start, finding.end)}
    for start, end, _, reason in same[: 2 * MOST_HITS]:
        stance = stance_on(answer, start, end, topic)
        if stance == "unsaid":
            continue
        if stance == "stated":
            if listed := among_candidates(answer, start, end, right, statements):
                why = "it lists several candidates and settles on none"
                doubt = doubt or Decision(*listed, "unverifiable", why)
            elif named and (rival := displaced_by(answer, start, end, right, statements)):
                why = "it gives another value, and mentions the registered one in passing"
                verdict: Verdict = "incorrect" if rival.firm else "unverifiable"
                doubt = doubt or Decision(rival.start, rival.end, verdict, why)
            else:
                return Decision(start, end, "correct", reason)
            continue
        rivals = (r for r in statements.names() if right.isdisjoint(range(r.start, r.end)))
        if stance == "former":
            rivals = (r for r in rivals if r.start >= end)
        if rival := next((r for r in rivals if r.firm), None):
            why = "it sets the registered value aside and gives another"
            doubt = doubt or Decision(rival.start, rival.end, "incorrect", why)
        elif stance == "denied":
            clause = answer.text.layout.clause(start, end)
            doubt = doubt or Decision(*clause, "incorrect", "it denies the registered value")
        elif statements.is_labelled(answer.text.layout.sentence(start)):
            why = "it gives the registered value as a former one"
            doubt = doubt or Decision(start, end, "unverifiable", why)
        else:
            return Decision(start, end, "correct", reason)
    return doubt


def _on_something_else(
    answer: Wording,
    values: list[Value],
    findings: list[Finding],
    statements: Statements,
    topic: Topic,
) -> Decision | None:
    """Rule on an answer that does not state the registered value."""
    text = answer.text
    given = [f for f in findings if f.grade != "same" and statements.is_given(f.start, f.end)]
    given = [f for f in given if any(map(statements.is_new, range(f.start, f.end)))]
    on_topic = [f for f in given if text.layout.sentence(f.start) in statements.sentences]
    for finding in on_topic:
        if finding.grade == "near":
            return Decision(finding.start, finding.end, "unverifiable", finding.reason)
    for finding in on_topic:
        return Decision(finding.start, finding.end, "incorrect", finding.reason)
    rivals = list(_rivals(answer, values, statements))
    for rival in rivals:
        if rival.firm:
            if doubt := _may_be_the_same(answer, rival, values):
                return Decision(rival.start, rival.end, "unverifiable", doubt)
            return Decision(rival.start, rival.end, "incorrect", "it gives another value")
    return _unsure(answer, [*(Rival(f.start, f.end, False) for f in given), *rivals], topic)


def _rivals(answer: Wording, values: list[Value], statements: Statements) -> Iterator[Rival]:
    shapes = {value.shape for value in values}
    if shapes & {"name", "dense"} or any(value.names for value in values):
        yield from statements.names()
    if "figure" in shapes:
        yield from statements.numbers()
    if shapes & {"phrase", "signs"} or answer.caseless:
        yield from statements.phrases()


def _may_be_the_same(answer: Wording, rival: Rival, values: list[Value]) -> str | None:
    """Say why other words may still mean the registered value, if they may."""
    from rapidfuzz.distance import Indel

    text = answer.text
    stated = "".join(w for w in text.words[rival.start : rival.end] if w.isalnum())
    spelled = ["".join(word for word in value.text.words if word.isalnum()) for value in values]
    own = _alphabet(stated)
    if own and all(_alphabet(one) and own.isdisjoint(_alphabet(one)) for one in spelled):
        return "it is in another script than the registered value"
    for one in spelled:
        inside = is_dense(stated[0]) and (stated in one or one in stated)
        if (
            inside
            or Indel.normalized_similarity(stated, one) >= _ALIKE + 0.05 * stated.isdigit() * 6
        ):
            return "it resembles the registered value"
    if all(value.shape == "phrase" for value in values):
        if min(len(value.terms) for value in values) > 2:
            return "it may say the registered value in other words"
        if text.language.code != "en":
            return "it may be a translation of the registered value"
    return None


def _alphabet(letters: str) -> set[str]:
    names = (unicodedata.name(letter, "") for letter in letters if letter.isalpha())
    return {name.partition(" ")[0] for name in names}


def _unsure(answer: Wording, rivals: list[Rival], topic: Topic) -> Decision | None:
    """Leave open what may be an answer, unless the text says that it has none."""
    marks = answer.text.marks
    abstains = any(marks.all(tag) for tag in ("not_found", "not_published", "refusal", "unable"))
    if not rivals or abstains or not topic.asked or not (len(topic.question) or rivals[0].firm):
        return None
    reason = "the rules cannot tell whether this is given as the value"
    return Decision(rivals[0].start, rivals[0].end, "unverifiable", reason)
