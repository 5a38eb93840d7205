"""Where an answer has a fact's value, or something like it."""

from collections.abc import Sequence

from answerprobe.claims.reading.language import Language
from answerprobe.claims.text.dense import find_dense
from answerprobe.claims.text.figures import Figures, find_date, find_figure
from answerprobe.claims.text.names import find_name
from answerprobe.claims.text.phrases import find_phrase
from answerprobe.claims.text.places import local_names
from answerprobe.claims.text.terms import MOST_HITS, Finding, Wording
from answerprobe.claims.text.topic import Topic
from answerprobe.claims.text.values import Value, read_value
from answerprobe.records.facts import Fact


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
            case "phrase":
                findings += find_phrase(answer, value, topic)
            case "dense":
                findings += find_dense(answer, value, topic)
            case "figure":
                findings += find_figure(answer, figures, value, topic)
            case "date":
                findings += find_date(answer, figures, value)
        if value.shape == "signs" or len(value.text) > 1:
            findings += _verbatim(answer, value, findings)
    return sorted(findings, key=lambda finding: (finding.start, -finding.end))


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
