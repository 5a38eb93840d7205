"""Which place a value is about: a registered subject, or some other one."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from typing import Any

from answerprobe.questions.scorers.rules.attribution.mention_context import MentionContext
from answerprobe.questions.scorers.rules.attribution.other_entities import (
    KnownWords,
    OtherEntities,
    OtherEntity,
)
from answerprobe.values.facts import Fact
from answerprobe.values.kinds.base import Mention
from answerprobe.values.lazy import lazy
from answerprobe.values.text.answer import Answer
from answerprobe.values.text.layout import Span
from answerprobe.values.text.tokens import is_dense, split


class SubjectNames:
    """The words that an answer may repeat from the question and from its subjects' names."""

    def __init__(self, question: Answer, facts: Iterable[Fact], asked: Iterable[Fact]) -> None:
        self.by_subject: dict[str, list[str]] = {}
        self.pairs: list[list[str]] = []
        """Each two words in a row of a name, or its only word."""
        words = set(question.words)
        for fact in facts:
            if fact.cluster not in self.by_subject:
                name = split(fact.subject)
                self.pairs += [name[at : at + 2] for at in range(max(1, len(name) - 1))]
                self.by_subject[fact.cluster] = name + split(fact.subject_id or "")
                words.update(self.by_subject[fact.cluster])
            if fact.kind == "address" and fact.value:
                words.update(split(fact.value))
        run = "".join((*question.words, *map("".join, self.by_subject.values())))
        self.known = KnownWords(words, run)
        labels = [word for fact in asked for word in split(" ".join((fact.label, *fact.cues)))]
        self.asked = KnownWords(set(labels), "".join(labels))


class Subjects:
    """Where an answer names its subjects, and where it names other places."""

    def __init__(self, answer: Answer, names: SubjectNames) -> None:
        self._answer, self._names, self._pairs = answer, names.by_subject, names.pairs
        self.known, self.asked = names.known, names.asked

    def is_in_name(self, mention: Mention[Any]) -> bool:
        return mention.start in self._in_names and mention.end - 1 in self._in_names

    @lazy
    def _in_names(self) -> set[int]:
        """The tokens that repeat a subject's name, as the 39 of `Pier 39` does."""
        inside: set[int] = set()
        for pair in self._pairs:
            for at in self._answer.occurrences(pair):
                inside.update(range(at, at + len(pair)))
        return inside

    @lazy
    def _namings(self) -> list[tuple[int, str]]:
        """Where a word occurs that only one subject has in its name."""
        answer, found = self._answer, []
        keys = {cluster: set(_keys(name)) for cluster, name in self._names.items()}
        for cluster, own in keys.items():
            shared = set().union(*(other for key, other in keys.items() if key != cluster))
            for key in own - shared:
                for at in answer.occurrences(list(key)):
                    generic = answer.marks.at("venues", at) or answer.marks.at("topics", at)
                    if (answer.is_content(at) and not generic) or len(key) > 1:
                        found.append((at, cluster))
        return sorted(found)

    def _named_in(self, span: Span) -> list[tuple[int, str]]:
        namings = self._namings
        return namings[bisect_left(namings, (span.start,)) : bisect_left(namings, (span.end,))]

    def subject_of(self, context: MentionContext) -> str | None:
        """Return the subject that was last named, when the facts have several."""
        if len(self._names) < 2:
            return None
        earlier = Span(context.sentence.start, context.own.start)
        for span in (context.own, context.aside, earlier, *context.sentence.headings):
            if named := self._named_in(span):
                before = [cluster for at, cluster in named if at < context.mention.start]
                return before[-1] if before else named[0][1]
        index = bisect_left(self._namings, (context.own.start,))
        return self._namings[index - 1][1] if index else None

    def stranger_in(self, context: MentionContext) -> OtherEntity | None:
        """Say whether another place is named with the value, and the subject not after it."""
        others, sentence, mention = self._strangers, context.sentence, context.mention
        if not others:
            return None
        own = Span(sentence.start, max(context.own.end, context.aside.end))
        # `Unlike other museums, it charges €5` returns to the subject.
        returns = self._answer.marks.at("it", context.own.start) and context.own.start > own.start
        for span in (own, *sentence.headings) if not returns else ():
            inside = others[bisect_left(others, (span.start,)) : bisect_left(others, (span.end,))]
            named = [at for at, _ in self._named_in(span) if not at > mention.start > span.start]
            live = [
                kind
                for at, end, kind in inside
                if not mention.start <= at < mention.end
                and max(named, default=-1) < end
                and not (named and at > mention.start)
            ]
            if live or named:
                return min(live, default=None)
        return None

    @lazy
    def _strangers(self) -> list[tuple[int, int, OtherEntity]]:
        return OtherEntities(self._answer, self.known).find()


def _keys(name: list[str]) -> Iterator[tuple[str, ...]]:
    """Yield a name's words. In a script without spaces, each two characters count as one."""
    for at, word in enumerate(name):
        if not is_dense(word):
            yield (word,)
        elif at + 1 < len(name):
            yield word, name[at + 1]
