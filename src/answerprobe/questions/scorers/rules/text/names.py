"""Finding a registered name in an answer."""

from collections.abc import Container, Iterator

from answerprobe.questions.scorers.rules.text.namesakes import SURNAME_ONLY, Pairing
from answerprobe.questions.scorers.rules.text.terms import MOST_HITS, Finding, Wording
from answerprobe.questions.scorers.rules.text.topic import Topic
from answerprobe.questions.scorers.rules.text.values import PARTICLES, Name, Value

_REACH = 12
_OPENING = 300


def find_name(answer: Wording, value: Value, topic: Topic) -> list[Finding]:
    """Find a value that is a name, or several: `Harkaway and Plume`, `Perth, Australia`."""
    names = unasked_names(value, topic)
    if len(value.names) == 1 or not names:
        whole = tuple(term for name in value.names for term in name)
        return [*mentions(answer, whole, value, topic), *_acronyms(answer, value)]
    found = [mentions(answer, name, value, topic) for name in names]
    same = [[finding for finding in part if finding.grade == "same"] for part in found]
    if all(same):
        return [_joined(first, same[1:]) for first in same[0]]
    if same[0] and _is_placed(value) and names[0] == value.names[0]:
        return [_placed(answer, value, finding, topic) for finding in same[0]]
    partial = [
        finding._replace(grade="near", reason="it gives a part of the value")
        for n, part in enumerate(found)
        for finding in part
        if finding.grade == "same" or (finding.grade == "near" and not n)
    ]
    return [*partial, *_acronyms(answer, value)]


def unasked_names(value: Value, topic: Topic) -> list[Name]:
    """Return the names in a value that the question does not give away."""
    return [name for name in value.names if not all(topic.gives(t) or t.light for t in name)]


def _is_placed(value: Value) -> bool:
    """Whether what follows the first name only says where it is, or who."""
    return not value.text.marks.all("and") and len(value.names) <= 3


def _placed(answer: Wording, value: Value, finding: Finding, topic: Topic) -> Finding:
    text, after = answer.text, finding.end + 1
    expected = topic.is_known(after) or text.word(after) in value.text.positions
    if text.word(finding.end) == "," and text.capitalized(after) and not expected:
        return finding._replace(grade="near", reason="it has the name, but another place after it")
    return finding._replace(reason="it is the value without what places it")


def _joined(first: Finding, others: list[list[Finding]]) -> Finding:
    start, end = first.start, first.end
    for part in others:
        nearest = min(part, key=lambda finding: abs(finding.start - first.start))
        if abs(nearest.start - first.start) <= 2 * _REACH:
            start, end = min(start, nearest.start), max(end, nearest.end)
    return Finding(start, end, "same", "it gives every part of the value")


def mentions(answer: Wording, name: Name, value: Value, topic: Topic) -> list[Finding]:
    """Grade each name in the answer that shares a word with the registered one."""
    hits = answer.hits_of(name)
    anchors = [
        n
        for n, term in enumerate(name)
        if not (term.light or term.initial or term.key in PARTICLES)
    ]
    worded = [n for n in anchors if name[n].number is None] or anchors or range(len(name))
    starts = sorted({hit.start for n in worded for hit in hits[n]})
    if not starts:
        return []
    own = {at for found in hits for hit in found for at in range(hit.start, hit.end)}
    inner = value.text.positions.keys() - {","}
    plain = all(term.key in answer.text.language.words.common for term in name)
    findings, done = [], 0
    for anchor in starts[:MOST_HITS]:
        if anchor >= done:
            start, done = name_around(answer, anchor, own, inner)
            stated = answer.terms(start, done, common=plain)
            if finding := Pairing(answer, value, name, stated, topic).finding():
                findings.append(finding)
    if any(finding.grade == "other" for finding in findings):
        # A bare surname goes on speaking of the namesake.
        return [finding for finding in findings if finding.reason != SURNAME_ONLY]
    return findings


def name_around(
    answer: Wording, at: int, own: Container[int], inner: Container[str]
) -> tuple[int, int]:
    """Return the run of capitalized words at a token, with `own` tokens and `inner` words."""
    text = answer.text
    sentence = text.layout.sentence(at)

    def belongs(token: int) -> bool:
        if token in own or answer.is_initial(token):
            return True
        if token in answer.numbers and token > at:
            numbered = text.written[token].isupper() or text.is_content(token - 1)
            return text.capitalized(token) or (numbered and not answer.is_footnote(token))
        return text.is_content(token) and text.capitalized(token)

    def links(token: int) -> bool:
        word = text.words[token]
        if word in ("-", "'"):
            return text.joined(token) and text.joined(token + 1) and text.word(token + 1) != "s"
        if word == ".":
            before = text.word(token - 1)
            return len(before) == 1 or before in text.language.words.abbreviations
        if word == '"':
            return '"' in (text.word(token - 2), text.word(token + 2))
        if text.marks.at("articles", token) and token + 1 in answer.numbers:
            return True  # Olaf the Fourth
        if text.marks.at("name_links", token) and token - 1 in own and token + 1 in own:
            return True
        # `Der` belongs to `van der Laan`, but not to `Stil der Neugotik`.
        article = text.setting("capital_nouns") and text.word(token - 1) not in PARTICLES
        particle = word in PARTICLES and not (article and text.marks.at("articles", token))
        return particle or (len(word) == 1 and "'" in (text.word(token - 1), text.word(token + 1)))

    def reach(step: int) -> int:
        last = at
        for token in range(at + step, at + step * _REACH, step):
            if not sentence.start <= token < sentence.end:
                break
            if belongs(token):
                last = token
            elif abs(token - last) > 3 or not (text.word(token) in inner or links(token)):
                break
        return last

    return reach(-1), reach(1) + 1


def _acronyms(answer: Wording, value: Value) -> Iterator[Finding]:
    text, terms = answer.text, value.terms
    reason = "one is the acronym of the other"
    if len(terms) > 2:
        for at in text.positions.get("".join(term.key[0] for term in terms), ())[:MOST_HITS]:
            if text.written[at].isupper():
                yield Finding(at, at + 1, "same", reason)
    elif len(terms) == 1 and value.text.source.isupper() and len(terms[0].key) > 2:
        initials = [term for term in answer.terms(0, min(len(text), _OPENING)) if term.capital]
        at = "".join(term.key[0] for term in initials).find(terms[0].key)
        run = initials[at : at + len(terms[0].key)] if at >= 0 else []
        if run and run[-1].end - run[0].start < 2 * len(run):
            yield Finding(run[0].start, run[-1].end, "same", reason)
