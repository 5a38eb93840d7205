"""The words around a value, nearest first, that say what it belongs to."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import Any

from answerprobe.questions.scorers.rules.attribution.topics import GROUPS
from answerprobe.values.facts import Kind
from answerprobe.values.kinds.base import Mention
from answerprobe.values.lazy import lazy
from answerprobe.values.text.answer import Answer
from answerprobe.values.text.layout import Sentence, Span
from answerprobe.values.text.lexicon import Mark

_LONGEST_ASIDE = 6
_DIVIDERS = frozenset("/|・·")


@dataclass(frozen=True)
class MentionContext:
    answer: Answer
    kind: Kind
    mention: Mention[Any]
    sentence: Sentence
    own: Span
    """Its clause, or its share of a clause that holds several values."""
    lead: Span
    """The clauses since the value before it, as `For children,` is."""
    aside: Span
    """A short remark after it, as `(children)` is."""

    @lazy
    def scopes(self) -> tuple[Span, ...]:
        return self.own, self.aside, self.lead, *self.sentence.headings

    @lazy
    def topics(self) -> dict[str, tuple[int, frozenset[str]]]:
        """For each group, the nearest scope that names members of it, and those members."""
        found: dict[str, tuple[int, frozenset[str]]] = {}
        for depth, scope in enumerate(self.scopes):
            if scope.start < scope.end:
                for group, members in self._topics_in(scope).items():
                    found.setdefault(group, (depth, frozenset(members)))
        return found

    @lazy
    def carried(self) -> dict[str, set[str]]:
        """The topics of earlier values in the sentence, which may still hold for this one."""
        if self.lead.start <= self.sentence.start:
            return {}
        earlier = Span(max(self.sentence.start, self.lead.start - 40), self.lead.start)
        return {g: m for g, m in self._topics_in(earlier).items() if g not in self.topics}

    def _topics_in(self, scope: Span) -> dict[str, set[str]]:
        answer = self.answer
        found: dict[str, set[str]] = {}
        marks = answer.marks.within("topics", *scope)
        if not marks:
            return found
        first, last = self._without_extras(scope)
        for mark in marks:
            if first <= mark.start < last and answer.is_free(mark.start, mark.start + 1):
                for group, member in mark.value:
                    if group in GROUPS and self.kind in GROUPS[group].kinds:
                        found.setdefault(group, set()).add(member)
        return found

    def _without_extras(self, scope: Span) -> Span:
        """Leave out what a price merely includes."""
        marks, mention = self.answer.marks, self.mention
        for mark in marks.within("including", *scope):
            if mark.start >= mention.end or scope is not self.own:
                return Span(scope.start, mark.start)
        if self.aside == scope and marks.within("including_after", *scope):
            return Span(scope.start, scope.start)
        return scope

    def before(self, tag: str) -> Sequence[Mark]:
        """Return the phrases of a list that stand before the value in its own words."""
        return self.answer.marks.within(tag, self.own.start, self.mention.start)

    def after(self, tag: str) -> Sequence[Mark]:
        return self.answer.marks.within(tag, self.mention.end, self.own.end)

    def governed_by(self, tag: str) -> bool:
        """Whether such a phrase stands where the language puts the verb that takes the value."""
        return bool(self.before(tag) or (self.answer.language.verb_last and self.after(tag)))

    def near(self, tag: str) -> bool:
        marks = self.answer.marks
        return bool(marks.all(tag)) and any(marks.within(tag, *one) for one in self.scopes[:3])

    @property
    def bracketed(self) -> bool:
        return self.answer.is_bracketed(self.mention.start, self.mention.end)


def contexts_of(
    answer: Answer, kind: Kind, mentions: Sequence[Mention[Any]]
) -> Iterator[MentionContext]:
    """Share out each sentence among the values of one kind that it holds."""
    layout = answer.layout
    for index, group in groupby(mentions, lambda mention: layout.index(mention.start)):
        sentence, values = layout.sentences[index], list(group)
        owns = list(_own_words(answer, values))
        if len(values) > 1 and (labels := _labels_in_turn(answer, kind, values, owns)):
            for mention, label in zip(values, labels, strict=True):
                own, nothing = Span(mention.start, mention.end), Span(mention.end, mention.end)
                yield MentionContext(answer, kind, mention, sentence, own, label, nothing)
            continue
        done = sentence.start
        for position, (mention, own) in enumerate(zip(values, owns, strict=True)):
            last = position + 1 == len(values)
            aside = _aside(answer, own, sentence.end if last else owns[position + 1].start, last)
            if kind == "hours" and any(at in answer.numerals for at in range(*aside)):
                aside = Span(own.end, own.end)  # `(last entry 5)` is about a time of its own
            lead = Span(done, own.start)
            yield MentionContext(answer, kind, mention, sentence, own, lead, aside)
            done = max(own.end, aside.end)


def _labels_in_turn(
    answer: Answer, kind: Kind, values: list[Mention[Any]], owns: list[Span]
) -> list[Span]:
    """Read `adults and children pay €14 and €6`, where the labels and the values are two lists."""
    between = (at for one, other in pairwise(values) for at in range(one.end, other.start))
    if any(map(answer.is_content, between)):
        return []
    sentence = answer.layout.sentence(values[0].start)
    for side in ((sentence.start, values[0].start), (values[-1].end, owns[-1].end)):
        by_group: dict[str, list[Span]] = {}
        for mark in answer.marks.within("topics", *side):
            for group in {group for group, _ in mark.value if group in GROUPS}:
                by_group.setdefault(group, []).append(Span(mark.start, mark.end))
        for group, labels in sorted(by_group.items()):
            if len(labels) == len(values) and kind in GROUPS[group].kinds and group != "item":
                return labels
    return []


def _own_words(answer: Answer, mentions: list[Mention[Any]]) -> Iterator[Span]:
    if len(mentions) == 1:
        start, end = mentions[0].start, mentions[0].end
        yield _before_next_statement(answer, answer.layout.clause(start, end), end)
        return
    clauses: list[tuple[Span, list[Mention[Any]]]] = []
    for mention in mentions:
        clause = answer.layout.clause(mention.start, mention.end)
        # A comma within a value, as in `March 31, 1889`, ends no clause.
        if clauses and clause.start < clauses[-1][0].end:
            clauses[-1][1].append(mention)
            clauses[-1] = Span(clauses[-1][0].start, clause.end), clauses[-1][1]
        else:
            clauses.append((clause, [mention]))
    for clause, values in clauses:
        clause = _before_next_statement(answer, clause, values[-1].end)
        trailing = len(values) > 1 and _labels_trail(answer, clause, values)
        cuts = [_cut(answer, one, other, trailing) for one, other in pairwise(values)]
        yield from (Span(*ends) for ends in pairwise((clause.start, *cuts, clause.end)))


def _before_next_statement(answer: Answer, clause: Span, start: int) -> Span:
    """Cut `it costs €9 and the shop opens on Sundays` where its second statement begins."""
    for joiner in answer.marks.within("and", start, clause.end):
        if answer.marks.at("articles", joiner.end) or answer.marks.at("it", joiner.end):
            return Span(clause.start, joiner.start)
    return clause


def _labels_trail(answer: Answer, clause: Span, values: list[Mention[Any]]) -> bool:
    """Tell `€14 for adults €6 for children` from `adults €14 children €6`."""
    if answer.language.verb_last:
        return bool(answer.marks.at("topics", values[-1].end))
    return any(map(answer.is_content, range(values[-1].end, clause.end)))


def _cut(answer: Answer, one: Mention[Any], other: Mention[Any], trailing: bool) -> int:
    between = (one.end, other.start)
    joints = [mark.start for tag in ("and", "or") for mark in answer.marks.within(tag, *between)]
    joints += [at for at in range(*between) if answer.words[at] in _DIVIDERS]
    if joints:
        return max(joints) if trailing else min(joints)
    return max(one.end, other.start) if trailing else one.end


def _aside(answer: Answer, own: Span, limit: int, last: bool) -> Span:
    start = own.end + 1
    sign = answer.word(own.end)
    if start >= limit or not (sign == "(" or (last and sign in (",", "—"))):
        return Span(own.end, own.end)
    end = answer.layout.clause(start, start + 1).end
    words = sum(map(answer.is_content, range(start, min(end, start + 20))))
    if end > limit or words > (_LONGEST_ASIDE if sign == "(" else 2):
        return Span(own.end, own.end)
    if sign != "(" and end < limit - 1:
        return Span(own.end, own.end)
    return Span(start, end)
