"""Values that describe, which an answer may give in other words and another order."""

from dataclasses import replace
from itertools import pairwise

from answerprobe.questions.scorers.rules.attribution.stance import ABSTAINS
from answerprobe.questions.scorers.rules.text.names import mentions, unasked_names
from answerprobe.questions.scorers.rules.text.spelling import Likeness
from answerprobe.questions.scorers.rules.text.terms import Finding, Hit, Term, Wording
from answerprobe.questions.scorers.rules.text.topic import Topic
from answerprobe.questions.scorers.rules.text.values import Value

_ENOUGH = 0.5
# The share that one sentence must hold when other sentences have the rest.
_ENOUGH_IF_SPREAD = 0.3
_SHORT_SPAN = 6
_LONGEST_COMPOUND = 4
_SOFT = ("hedges", "roughly", "past", "example")
_ALL = "it has the words of the registered value"
_MOST = "it has most words of the registered value"


def find_phrase(answer: Wording, value: Value, topic: Topic) -> list[Finding]:
    """Find the sentences that hold the value's words, or the names in a wordy value."""
    hits = dict(zip(value.terms, answer.hits_of(value.terms), strict=True))
    needed = _needed(value, topic)
    denies = bool(value.text.marks.all("negation"))
    sentences: dict[int, dict[Term, Hit]] = {}
    for term, found in hits.items():
        for hit in found:
            echo = term in needed and not denies and topic.is_echo(hit.start, hit.end)
            if _counts(answer, term, hit) and not echo:
                sentences.setdefault(answer.text.layout.index(hit.start), {}).setdefault(term, hit)
    findings = [
        _grade(answer, value, needed, held)
        for held in sentences.values()
        if any(term in held for term in needed)
    ]
    if denies:
        return [_with_negation(answer, finding) for finding in findings]
    findings = [_without_negation(answer, finding) for finding in findings]
    names = unasked_names(value, topic)
    named = [mentions(answer, name, value, topic) for name in names]
    right = [[finding for finding in found if finding.grade == "same"] for found in named]
    numbers = all(hits[term] for term in needed if term.number is not None)
    if names and all(right) and numbers:
        return findings + [f._replace(reason="it gives the name in the value") for f in right[-1]]
    if right and not any(right):
        return [f._replace(grade="near") if f.reason == _MOST else f for f in findings]
    return findings


def find_in_small_letters(answer: Wording, value: Value, topic: Topic) -> list[Finding]:
    """Find a description that was typed like a name, `Smart Casual`. It needs all its words."""
    needed = [term for term in _needed(value, topic) if term.number is None]
    classed = bool(value.text.marks.all("class_nouns"))
    if len(needed) + classed < 2 or answer.caseless:
        return []
    text = answer.text
    if not all(any(not text.capitalized(hit.start) for hit in answer.hits(t)) for t in needed):
        return []
    found = find_phrase(answer, replace(value, names=()), topic)
    return [finding for finding in found if finding.reason == _ALL]


def _needed(value: Value, topic: Topic) -> list[Term]:
    """Leave out what was asked, then generic nouns and words such as `usually` and `about`."""
    needed = [term for term in value.terms if not topic.gives(term)] or list(value.terms)
    marks = value.text.marks
    nouns = [term for term in needed if not (term.light or marks.at("class_nouns", term.start))]
    return [t for t in nouns if not any(marks.at(tag, t.start) for tag in _SOFT)] or needed


def _with_negation(answer: Wording, finding: Finding) -> Finding:
    """`No dress code` is given only by a clause that denies one."""
    text = answer.text
    clause = text.layout.clause(finding.start, finding.end)
    abstains = any(text.marks.within(tag, *clause) for tag in ABSTAINS)
    for mark in () if abstains else text.marks.within("negation", *clause):
        start, end = min(finding.start, mark.start), max(finding.end, mark.end)
        return finding._replace(start=start, end=end)
    return finding._replace(grade="near", reason="it lacks the denial in the registered value")


def _without_negation(answer: Wording, finding: Finding) -> Finding:
    """`Jackets are not required` has every word of `jacket required`."""
    start, end, *_ = finding
    if end - start <= _SHORT_SPAN and answer.text.marks.within("negation", start, end):
        return finding._replace(grade="near", reason="it has a denial among the value's words")
    return finding


def _counts(answer: Wording, term: Term, hit: Hit) -> bool:
    if term.number is not None:
        return not answer.is_footnote(hit.start)
    return hit.likeness > Likeness.CLOSE


def _grade(answer: Wording, value: Value, needed: list[Term], held: dict[Term, Hit]) -> Finding:
    given = [held[term] for term in needed if term in held]
    start, end = min(hit.start for hit in given), max(hit.end for hit in given)
    for hit in sorted(held.values(), key=lambda hit: abs(hit.start - start)):
        if hit.end >= start - 1 and hit.start <= end + 1:
            start, end = min(start, hit.start), max(end, hit.end)
    missing = [term for term in needed if term not in held]
    if not missing:
        return Finding(start, end, "same", _ALL)
    share = _ENOUGH_IF_SPREAD if all(map(answer.hits, missing)) else _ENOUGH
    # Without a language's small words, half of a description may be nothing but those.
    enough = len(given) >= share * len(needed) and answer.text.language.covered
    if not enough or any(term.number is not None for term in missing):
        return Finding(start, end, "near", "it has only some words of the registered value")
    if _is_compound(value, needed) and not _keeps_its_sense(answer, needed, held):
        return Finding(start, end, "near", "it lacks a word that sets the registered value apart")
    return Finding(start, end, "same", _MOST)


def _is_compound(value: Value, needed: list[Term]) -> bool:
    """Whether a few words name one thing together: `smart casual`, `fish and chips`."""
    text = value.text
    gaps = (at for one, other in pairwise(needed) for at in range(one.end, other.start))
    joined = all(text.words[at] in ("-", "&") or text.marks.at("and", at) for at in gaps)
    return joined and len(needed) <= _LONGEST_COMPOUND


def _keeps_its_sense(answer: Wording, needed: list[Term], held: dict[Term, Hit]) -> bool:
    """Up to three words need the first and one more. Four need one of the last two."""
    kept = [term in held for term in needed]
    if len(kept) == _LONGEST_COMPOUND:
        return any(kept[2:])
    if not kept[0] or any(kept[1:]):
        return kept[0]
    # A name stands without its noun: `Italian` for `Italian food`.
    text, first, at = answer.text, needed[0], held[needed[0]].start
    opens = text.starts_statement(at)
    return first.capital and text.capitalized(at) and not (opens or text.capitalized(at + 1))
