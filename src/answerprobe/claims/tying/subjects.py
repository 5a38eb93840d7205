"""Which place a value is about: a registered subject, or some other one."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import pairwise
from typing import Literal

from answerprobe.claims.reading.answer import Answer
from answerprobe.claims.reading.layout import Span
from answerprobe.claims.reading.lexicon import Mark
from answerprobe.claims.reading.tokens import akin, is_dense, is_digits, split
from answerprobe.claims.tying.setting import Setting
from answerprobe.records.facts import Fact

Stranger = Literal["declared", "named"]
"""`another museum` is declared to be another; `the Train Museum` only has another name."""
_LONGEST_NAME = 5
_REACH = 3


class Subjects:
    """Where an answer names its subjects, and where it names other places."""

    def __init__(self, answer: Answer, facts: Iterable[Fact]) -> None:
        self._answer = answer
        self._names: dict[str, list[str]] = {}
        self._phrases: list[list[str]] = []
        self.words = set(answer.question.words)
        """The words of the question and of the subjects' names."""
        for fact in facts:
            if fact.cluster not in self._names:
                name = split(fact.subject)
                self._phrases.append(name)
                self._names[fact.cluster] = name + split(fact.subject_id or "")
                self.words.update(self._names[fact.cluster])
            if fact.kind == "address" and fact.value:
                self.words.update(split(fact.value))
        self._run = "".join((*answer.question.words, *map("".join, self._names.values())))

    @cached_property
    def in_names(self) -> set[int]:
        """The tokens that repeat a subject's name, as the 39 of `Pier 39` does."""
        inside: set[int] = set()
        for phrase in self._phrases:
            for first in range(max(1, len(phrase) - 1)):
                pair = phrase[first : first + 2]
                for at in self._answer.occurrences(pair):
                    inside.update(range(at, at + len(pair)))
        return inside

    def knows(self, word: str) -> bool:
        """Whether the question or a name holds the word, perhaps inflected or in a compound."""
        if word in self.words or (len(word) > 3 and word in self._run):
            return True
        return len(word) > 3 and any(
            akin(word, other) for other in self.words if other[0] == word[0]
        )

    @cached_property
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

    def subject_of(self, setting: Setting) -> str | None:
        """Return the subject that was last named, when the facts have several."""
        if len(self._names) < 2:
            return None
        earlier = Span(setting.sentence.start, setting.own.start)
        for span in (setting.own, setting.aside, earlier, *setting.sentence.headings):
            if named := self._named_in(span):
                before = [cluster for at, cluster in named if at < setting.mention.start]
                return before[-1] if before else named[0][1]
        index = bisect_left(self._namings, (setting.own.start,))
        return self._namings[index - 1][1] if index else None

    def stranger_in(self, setting: Setting) -> Stranger | None:
        """Say whether the value is given for another place than the subject."""
        strangers = self._strangers
        if not strangers:
            return None
        sentence, mention = setting.sentence, setting.mention
        spans = [Span(sentence.start, max(setting.own.end, setting.aside.end)), *sentence.headings]
        if not sentence.listed and (index := self._answer.layout.index(mention.start)):
            previous = self._answer.layout.sentences[index - 1]
            if previous.block == sentence.block and self._answer.marks.at("it", sentence.start):
                spans.append(Span(previous.start, previous.end))
        for span in spans:
            inside = strangers[
                bisect_left(strangers, (span.start,)) : bisect_left(strangers, (span.end,))
            ]
            inside = [one for one in inside if not mention.start <= one[0] < mention.end]
            named = [at for at, _ in self._named_in(span) if not at > mention.start > span.start]
            # `Unlike other museums, it charges €5` returns to the subject.
            returns = self._answer.marks.at("it", setting.own.start) and span is spans[0]
            live = [kind for at, end, kind in inside if not any(n >= end for n in named)]
            if named and span is spans[0]:
                live = [k for at, end, k in inside if max(named) < end and at < mention.start]
            if live and not (returns and self._answer.marks.within("instead", *span)):
                return min(live)
            if named:
                return None
        return None

    def is_disowned(self, setting: Setting) -> bool:
        """Whether the rest of the sentence gives the value to another place."""
        start, end = setting.mention.end, setting.sentence.end
        strangers = self._strangers
        later = strangers[bisect_left(strangers, (start,)) : bisect_left(strangers, (end,))]
        if not any(kind == "declared" for _, _, kind in later):
            return False
        return not any(map(is_digits, self._answer.words[start:end]))

    @cached_property
    def _strangers(self) -> list[tuple[int, int, Stranger]]:
        marks = self._answer.marks
        found: list[tuple[int, int, Stranger]] = [
            (mark.start, mark.end, "declared") for mark in marks.all("elsewhere")
        ]
        # A heading that says only `Nearby:`
        alone = (m for m in marks.all("other") if self._answer.starts_sentence(m.start))
        found += [(m.start, m.end, "declared") for m in alone if self._answer.word(m.end) == ":"]
        # A name that is translated or transliterated cannot be told from another name.
        same_script = self._answer.language.code == self._answer.question.language.code
        for venue in (*marks.all("venues"), *marks.all("branches")):
            reach = _REACH * (2 if is_dense(self._answer.words[venue.start]) else 1)
            clause = self._answer.layout.clause(venue.start, venue.end)
            before = marks.within("other", max(clause.start, venue.start - reach), venue.start)
            if before or marks.at("other_after", venue.end):
                found.append((venue.start, venue.end, "declared"))
            elif same_script and (name := self._other_name(venue)):
                found.append((*name, "named"))
        if same_script and not self._answer.setting("capital_nouns"):
            found += [(*name, "named") for name in self._actors()]
        return sorted(found)

    def _actors(self) -> Iterator[Span]:
        """Yield unknown names of two or more words that open a clause and act in it."""
        answer, done = self._answer, 0
        capitals = [at for at, written in enumerate(answer.written) if written.istitle()]
        for at, following in pairwise(capitals):
            if at < done or following > at + 1 or self.knows(answer.words[following]):
                continue
            name = list(self._name_words(at, 1))
            done = max(name, default=at) + 1
            # One word of three may be known by chance, as `Light` is within `Lighthouse`.
            known = [answer.words[one] for one in name if self.knows(answer.words[one])]
            chance = len(name) > 2 and len(known) == 1 and known[0] not in self.words
            if len(name) < 2 or (known and not chance):
                continue
            article = answer.marks.ending("articles", at)
            clause = answer.layout.clause(at, done)
            opens = clause.start == (article.start if article else at)
            acts = answer.word(done) == "," or (
                answer.word(done).isalpha() and not answer.capitalized(done)
            )
            if opens and acts and answer.is_free(at, done) and not _follows_a_name(answer, at):
                yield Span(at, done)

    def _other_name(self, venue: Mark) -> Span | None:
        """Return the name around a word such as `Museum`, if it is not the subject's."""
        answer = self._answer
        if is_dense(answer.words[venue.start]):
            before = range(venue.start - 2, venue.start)
            whole = all(answer.is_content(at) and answer.joined(at + 1) for at in before)
            pair = "".join(answer.words[before.start : before.stop])
            known = pair in self._run or answer.marks.ending("plain_words", venue.start)
            known = (
                known
                or answer.marks.ending("about", venue.start)
                or answer.marks.ending("topics", venue.start)
            )
            return Span(before.start, venue.end) if whole and not known else None
        branch = answer.marks.at("branches", venue.start)
        if not (branch or answer.capitalized(venue.start)):
            return None
        name = [*self._name_words(venue.start - 1, -1), *self._name_words(venue.end, 1)]
        unknown = [at for at in name if not self.knows(answer.words[at])]
        if not unknown or (len(unknown) < len(name) and not branch):
            return None
        return Span(min(*name, venue.start), max(*name, venue.end - 1) + 1)

    def _name_words(self, at: int, step: int) -> Iterator[int]:
        answer, links = self._answer, 0
        for probe in range(at, at + step * _LONGEST_NAME, step):
            if answer.capitalized(probe) and answer.is_content(probe):
                tags = ("topics", "about", "plain_words", "days", "venues", "now", "open")
                if answer.marks.past_any(tags, probe) > probe:
                    return
                lone = step > 0 and not links and answer.setting("capital_nouns")
                if not (lone and answer.word(probe + 1) == ":"):
                    yield probe
            elif step > 0 and answer.marks.at("name_links", probe) and probe - at == links < 2:
                links += 1
            else:
                return


def _follows_a_name(answer: Answer, at: int) -> bool:
    """In `the museum in Dunmarrow, New York, costs` the last name is a place and no actor."""
    return answer.word(at - 1) in (",", "(") and answer.capitalized(at - 2)


def _keys(name: list[str]) -> Iterator[tuple[str, ...]]:
    """Yield a name's words. In a script without spaces, each two characters count as one."""
    for at, word in enumerate(name):
        if not is_dense(word):
            yield (word,)
        elif at + 1 < len(name):
            yield word, name[at + 1]
