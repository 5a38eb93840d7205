"""Where an answer has a fact's value, or something like it."""

import re
from collections.abc import Sequence

from answerprobe.questions.scorers.rules.text.dense import find_dense
from answerprobe.questions.scorers.rules.text.digits import with_decimals, with_scales
from answerprobe.questions.scorers.rules.text.figures import Figures, find_date, find_figure
from answerprobe.questions.scorers.rules.text.names import find_name
from answerprobe.questions.scorers.rules.text.phrases import find_in_small_letters, find_phrase
from answerprobe.questions.scorers.rules.text.places import local_names
from answerprobe.questions.scorers.rules.text.terms import MOST_HITS, Finding, Wording
from answerprobe.questions.scorers.rules.text.topic import Topic
from answerprobe.questions.scorers.rules.text.values import Value, read_value
from answerprobe.values.facts import Fact
from answerprobe.values.kinds import items
from answerprobe.values.kinds.amounts import minus_before
from answerprobe.values.text.language import Language

ALTERED = _OTHER_SIGN, _OTHER_ORDER = "it has another sign", "it has the items in another order"
_SIGNS = re.compile(r"[+#]+(?!\w)")


def values_of(fact: Fact, language: Language) -> list[Value]:
    typed = [fact.value, *fact.accept] if fact.published and fact.value else []
    if fact.kind == "list":
        typed = [item for listed in typed for item in items.parse(listed)]
    typed += [name for value in typed for name in local_names(value, language.code)]
    return [value for one in dict.fromkeys(typed) for value in read_value(one, language)]


def find(answer: Wording, values: Sequence[Value], topic: Topic) -> list[Finding]:
    """Return the findings for all values, in the answer's order."""
    figures = Figures(answer)
    findings: list[Finding] = []
    for value in values:
        found: list[Finding] = []
        match value.shape:
            case "name":
                found = find_name(answer, value, topic)
                found += find_in_small_letters(answer, value, topic)
            case "phrase":
                found = find_phrase(answer, value, topic)
            case "dense":
                found = find_dense(answer, value, topic)
            case "figure":
                found = find_figure(answer, figures, value, topic)
            case "date":
                found = find_date(answer, figures, value, values)
        if value.shape == "signs" or len(value.text) > 1:
            found += _verbatim(answer, value, [*findings, *found])
        found = with_scales(answer, figures, value, topic, found)
        found = [with_decimals(answer, value, finding, topic) for finding in found]
        found = [_with_signs(answer, value, finding) for finding in found]
        findings += (_in_order(answer, value, finding, topic) for finding in found)
    if all(len(value.text) == 1 for value in values):
        findings = [_if_compound(answer, finding, topic) for finding in findings]
    if findings and not any("." in value.text.words[:-1] for value in values):
        findings = [finding for finding in findings if finding.start not in answer.in_links]
    return sorted(findings, key=lambda finding: (finding.start, -finding.end))


def _with_signs(answer: Wording, value: Value, finding: Finding) -> Finding:
    """A sign makes another value: C# is not C++, and 7 is not -7."""
    if finding.grade != "same" or len(value.terms) != 1:
        return finding
    (term,), text = value.terms, answer.text
    end = next((hit.end for hit in answer.hits(term) if hit.start == finding.start), finding.end)
    if term.number is None:
        own, stated = (
            _SIGNS.match(one.text, one.ends[at - 1])
            for one, at in ((value.text, term.end), (text, end))
        )
        differs = (own and own[0]) != (stated and stated[0])
    else:
        own_minus = minus_before(value.text, term.start) is not None
        differs = (
            own_minus and finding.start == end - 1 and minus_before(text, finding.start) is None
        )
    return finding._replace(grade="other", reason=_OTHER_SIGN) if differs else finding


def _in_order(answer: Wording, value: Value, finding: Finding, topic: Topic) -> Finding:
    """Items are wrong in another order than was asked for, and a score of 2-1 is not 1-2."""
    listed = topic.asks_order and "," in value.text.words
    terms = [term for term in value.terms if listed or term.number is not None]
    if finding.grade != "same" or len(terms) < 2 or value.shape == "date":
        return finding
    inside = range(finding.start, finding.end)
    hits = ([hit.start for hit in answer.hits(term) if hit.start in inside] for term in terms)
    places = [found[0] for found in hits if found]
    moved = finding._replace(grade="other" if listed else "near", reason=_OTHER_ORDER)
    return finding if places == sorted(places) else moved


def _if_compound(answer: Wording, finding: Finding, topic: Topic) -> Finding:
    """A hyphen makes one word another: `semi-formal`, `neo-Gothic`, `Italian-American`."""
    text, (start, end, grade, _) = answer.text, finding
    if grade == "same" and end == start + 1 and start not in answer.numbers:
        for hyphen, other in ((start - 1, start - 2), (end, end + 1)):
            bound = text.is_hyphen(hyphen) and (other < start or text.capitalized(other))
            if bound and text.is_content(other) and not topic.is_known(other):
                span = min(start, other), max(end, other + 1)
                return Finding(*span, "near", "it is part of a longer word")
    return finding


def _verbatim(answer: Wording, value: Value, found: list[Finding]) -> list[Finding]:
    """Find the value token for token, unless a rule has seen more in that place."""
    words = value.text.words
    places = answer.text.occurrences(words)[:MOST_HITS]
    doubted = [f for f in found if f.grade != "same" and f.end - f.start > len(words)]
    return [
        Finding(at, at + len(words), "same", "it is the registered value")
        for at in places
        if not any(f.start <= at and at + len(words) <= f.end for f in doubted)
    ]
