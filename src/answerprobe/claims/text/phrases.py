"""Values that describe, which an answer may give in other words and another order."""

from answerprobe.claims.text.names import mentions
from answerprobe.claims.text.spelling import Likeness
from answerprobe.claims.text.terms import Finding, Hit, Term, Wording
from answerprobe.claims.text.topic import Topic
from answerprobe.claims.text.values import Value

_ENOUGH = 0.5
_TRUSTED_SLIP = 9
_MOST = "it has most words of the registered value"


def find_phrase(answer: Wording, value: Value, topic: Topic) -> list[Finding]:
    """Find the sentences that hold the value's words, or the names in a wordy value."""
    hits = dict(zip(value.terms, answer.hits_of(value.terms), strict=True))
    needed = [t for t in value.terms if not topic.gives(t)] or list(value.terms)
    needed = [t for t in needed if not t.light] or needed
    sentences: dict[int, dict[Term, Hit]] = {}
    for term, found in hits.items():
        for hit in found:
            if _counts(answer, term, hit) and not (term in needed and topic.is_echo(*hit[:2])):
                sentences.setdefault(answer.text.layout.index(hit.start), {}).setdefault(term, hit)
    findings = [
        _judge(answer, needed, held, topic)
        for held in sentences.values()
        if any(term in held for term in needed)
    ]
    if value.text.marks.all("negation"):
        return [_with_negation(answer, finding) for finding in findings]
    names = [name for name in value.names if not all(topic.gives(t) or t.light for t in name)]
    named = [mentions(answer, name, value, topic) for name in names]
    right = [[finding for finding in found if finding.grade == "same"] for found in named]
    numbers = all(hits[term] for term in needed if term.number is not None)
    if names and all(right) and numbers:
        return findings + [f._replace(reason="it gives the name in the value") for f in right[-1]]
    if any(finding.grade == "other" for found in named for finding in found) and not all(right):
        return [finding._replace(grade="near") for finding in findings]
    if right and not any(right):
        return [f._replace(grade="near") if f.reason == _MOST else f for f in findings]
    return findings


def _with_negation(answer: Wording, finding: Finding) -> Finding:
    """`No dress code` is given only by a clause that denies one."""
    text = answer.text
    for mark in text.marks.within("negation", *text.layout.clause(finding.start, finding.end)):
        start, end = min(finding.start, mark.start), max(finding.end, mark.end)
        return finding._replace(start=start, end=end)
    return finding._replace(grade="near", reason="it lacks the denial in the registered value")


def _counts(answer: Wording, term: Term, hit: Hit) -> bool:
    if term.number is not None:
        return not answer.is_footnote(hit.start)
    return hit.likeness > Likeness.CLOSE or len(term.key) >= _TRUSTED_SLIP


def _judge(answer: Wording, needed: list[Term], held: dict[Term, Hit], topic: Topic) -> Finding:
    given = [held[term] for term in needed if term in held]
    start, end = min(hit.start for hit in given), max(hit.end for hit in given)
    for hit in sorted(held.values(), key=lambda hit: abs(hit.start - start)):
        if hit.end >= start - 1 and hit.start <= end + 1:
            start, end = min(start, hit.start), max(end, hit.end)
    missing = [term for term in needed if term not in held]
    if not missing:
        return Finding(start, end, "same", "it has the words of the registered value")
    # Without a language's small words, half of a description may be nothing but those.
    enough = len(given) >= _ENOUGH * len(needed) and answer.text.language.covered
    if not enough or any(term.number is not None for term in missing):
        return Finding(start, end, "near", "it has only some words of the registered value")
    layout = answer.text.layout
    sentence = range(*layout.sentence(start)[:2])
    if len(given) == 1 and layout.index(start) and not any(map(topic.is_about, sentence)):
        return Finding(start, end, "near", "it has one word of the registered value, off the topic")
    if _is_replaced(answer, missing, held, topic):
        return Finding(start, end, "near", "it has another word in place of one of the value's")
    return Finding(start, end, "same", _MOST)


def _is_replaced(answer: Wording, missing: list[Term], held: dict[Term, Hit], topic: Topic) -> bool:
    """Whether another word stands where a missing one should: `white wine` for `red wine`."""
    text = answer.text
    own = {at for hit in held.values() for at in range(hit.start, hit.end)}
    for term, hit in held.items():
        for lost in missing:
            at = hit.start - 1 if lost.end == term.start else hit.end
            beside = lost.end == term.start or lost.start == term.end
            if beside and at not in own and text.is_content(at) and not topic.is_known(at):
                return True
    return False
