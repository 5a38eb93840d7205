"""Where an answer has a fact's value, or something like it."""

from collections.abc import Sequence

from answerprobe.questions.scorers.rules.text.dense import find_dense
from answerprobe.questions.scorers.rules.text.figures import Figures, find_date, find_figure
from answerprobe.questions.scorers.rules.text.names import find_name
from answerprobe.questions.scorers.rules.text.phrases import find_in_small_letters, find_phrase
from answerprobe.questions.scorers.rules.text.places import local_names
from answerprobe.questions.scorers.rules.text.terms import MOST_HITS, Finding, Wording
from answerprobe.questions.scorers.rules.text.topic import Topic
from answerprobe.questions.scorers.rules.text.values import Value, read_value
from answerprobe.values.facts import Fact
from answerprobe.values.text.language import Language


def values_of(fact: Fact, language: Language) -> list[Value]:
    typed = [fact.value, *fact.accept] if fact.published and fact.value else []
    typed += [name for value in typed for name in local_names(value, language.code)]
    return [value for one in dict.fromkeys(typed) for value in read_value(one, language)]


def find(answer: Wording, values: Sequence[Value], topic: Topic) -> list[Finding]:
    """Return the findings for all values, in the answer's order."""
    figures = Figures(answer)
    findings: list[Finding] = []
    for value in values:
        match value.shape:
            case "name":
                findings += find_name(answer, value, topic)
                findings += find_in_small_letters(answer, value, topic)
            case "phrase":
                findings += find_phrase(answer, value, topic)
            case "dense":
                findings += find_dense(answer, value, topic)
            case "figure":
                findings += find_figure(answer, figures, value, topic)
            case "date":
                findings += find_date(answer, figures, value, values)
        if value.shape == "signs" or len(value.text) > 1:
            findings += _verbatim(answer, value, findings)
    if all(len(value.text) == 1 for value in values):
        findings = [_if_compound(answer, finding, topic) for finding in findings]
    return sorted(findings, key=lambda finding: (finding.start, -finding.end))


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
    doubted = [f for f in found if f.grade != "same"] if places else []
    return [
        Finding(at, at + len(words), "same", "it is the registered value")
        for at in places
        if not any(f.start <= at and at + len(words) <= f.end for f in doubted)
    ]
