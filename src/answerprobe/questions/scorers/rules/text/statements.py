"""The sentences of an answer that may give a value, and what they add to the question."""

from collections.abc import Iterator, Sequence

from answerprobe.questions.scorers.rules.attribution.stance import ABSTAINS, Stance, Stances
from answerprobe.questions.scorers.rules.text.dense import NAME_DOTS
from answerprobe.questions.scorers.rules.text.names import name_around
from answerprobe.questions.scorers.rules.text.search import find, values_of
from answerprobe.questions.scorers.rules.text.terms import MOST_HITS, Wording
from answerprobe.questions.scorers.rules.text.topic import Topic
from answerprobe.values.facts import Fact
from answerprobe.values.lazy import lazy
from answerprobe.values.text.layout import Sentence, Span
from answerprobe.values.text.tokens import is_dense, is_digits, is_hangul, split

_ASIDES = (*ABSTAINS, "pleasantries", "advice", "lacks", "elsewhere", "whether")
_NO_NAMES = ("months", "days", "units", "currencies", "advice", "past", "example", "numbers")
# A value is given early, or else under its label.
_OPENING_SENTENCES = 8
_MOST_SENTENCES = 12
_LONGEST_WORD = _LONGEST_LINK = 8

_Owned = dict[tuple[int, str], set[str]]
"""The ids of facts, by a token or a sentence and by their subject."""


class Owners:
    """The tokens that belong to each fact of an answer: its value, and its labelled sentences."""

    def __init__(self, answer: Wording, facts: Sequence[Fact]) -> None:
        self._answer, self._facts = answer, facts

    @lazy
    def _tokens(self) -> tuple[_Owned, _Owned]:
        answer, text = self._answer, self._answer.text
        values: _Owned = {}
        labels: _Owned = {}
        for fact in self._facts:
            spans = []
            if fact.kind == "address" and fact.value:
                words = split(fact.value)
                spans = [(at, at + len(words)) for at in text.occurrences(words)[:MOST_HITS]]
            elif fact.kind in ("text", "list"):
                topic = Topic(answer, fact, asked=False)
                found = find(answer, values_of(fact, text.language), topic)
                spans = [(f.start, f.end) for f in found if f.grade == "same"]
                for index in topic.labelled_sentences[:MOST_HITS]:
                    labels.setdefault((index, fact.cluster), set()).add(fact.id)
            for at in {at for span in spans for at in range(*span)}:
                values.setdefault((at, fact.cluster), set()).add(fact.id)
        return values, labels

    def is_anothers(self, at: int, fact: Fact) -> bool:
        """Whether the token is another fact's value, or stands under another's label alone."""
        if len(self._facts) == 1:
            return False
        values, labels = self._tokens
        labelled = labels.get((self._answer.text.layout.index(at), fact.cluster), {fact.id})
        valued = values.get((at, fact.cluster), set())
        return fact.id not in labelled or len(valued) > (fact.id in valued)


class Statements:
    def __init__(self, answer: Wording, topic: Topic, owners: Owners) -> None:
        self.answer, self.text, self.topic = answer, answer.text, topic
        self._owners, self.stances = owners, Stances(answer.text, topic.is_known)
        self._new: dict[int, bool] = {}

    def is_taken(self, at: int) -> bool:
        return self._owners.is_anothers(at, self.topic.fact)

    @lazy
    def sentences(self) -> list[Sentence]:
        """The sentences on the topic. Failing a label, the first that says anything is one."""
        layout, topic = self.text.layout, self.topic
        labelled = [n for n in topic.labelled_sentences[:_MOST_SENTENCES] if self._informs(n)]
        found = list(labelled)
        for n, sentence in enumerate(layout.sentences[: _OPENING_SENTENCES * topic.asked]):
            spans = (Span(sentence.start, sentence.end), *sentence.headings[:1])
            tied = any(topic.is_about(at) for span in spans for at in range(*span))
            tied = tied or bool(self.text.marks.within("final", *spans[0]))
            if n not in labelled and (tied or not found) and self._informs(n):
                found.append(n)
        return [layout.sentences[n] for n in found]

    @lazy
    def abstains(self) -> bool:
        """Whether the answer says anywhere that it cannot give something."""
        return any(map(self.text.marks.all, ABSTAINS))

    def _informs(self, n: int) -> bool:
        """Whether the sentence says something new, and is no question, heading or aside."""
        text = self.text
        sentences = text.layout.sentences
        start, end, *_ = sentences[n]
        if len(sentences) > 1 and text.words[end - 1] == "?":
            return False
        news = (at for at in range(start, end) if self.is_new(at))
        return any(not self.is_aside(at, at + 1) for at in news)

    def is_new(self, at: int) -> bool:
        """Whether the token says something that the question did not."""
        if at not in self._new:
            word = self.text.word(at)
            content = self.text.is_content(at) or is_digits(word) or is_hangul(word)
            content = content or (
                self.text.capitalized(at) and word not in self.text.language.words.common
            )
            idle = at in self.answer.fillers or at in self.answer.in_links
            idle = idle or (is_digits(word) and self.answer.is_footnote(at))
            self._new[at] = content and not idle and not self._repeats(at)
        return self._new[at]

    def _repeats(self, at: int) -> bool:
        """Whether the question has the token, or the Korean word that it is an ending of."""
        text, first = self.text, at
        while first > at - _LONGEST_WORD and text.joined(first) and is_hangul(text.word(first - 1)):
            first -= 1
        ending = first < at and is_hangul(text.word(at)) and self.topic.is_about(first)
        return ending or self.topic.is_known(at)

    def news(self, start: int, end: int) -> list[int]:
        """Return the new tokens, apart from titles and generic nouns."""
        return [at for at in range(start, end) if self.is_new(at) and at not in self.answer.light]

    def new_runs(self, start: int, end: int) -> list[Span]:
        runs: list[Span] = []
        for at in filter(self.is_new, range(start, end)):
            first = runs.pop().start if runs and runs[-1].end == at else at
            runs.append(Span(first, at + 1))
        return runs

    def is_link(self, start: int, end: int, *, brackets: bool = True) -> bool:
        """Whether the tokens only join two items of a list, with a remark if `brackets`."""
        text, words = self.text, self.text.words[start:end]
        if "(" in words or ")" in words:
            closed = brackets and words[0] == "(" and ")" in words
            return closed and self.is_link(start + words.index(")") + 1, end, brackets=False)
        joins = any(text.marks.within(tag, start, end) for tag in ("and", "or", "or_between"))
        if len(words) > _LONGEST_LINK or not (joins or any(word in ",、/" for word in words)):
            return False
        idle = (self.answer.light, self.answer.fillers)
        return all(
            any(at in one for one in idle) or not text.is_content(at) for at in range(start, end)
        )

    def is_aside(self, start: int, end: int) -> bool:
        """Whether the tokens stand in a greeting, in advice or in an admission of not knowing."""
        marks = self.text.marks
        admits = any(marks.within(tag, start, end) for tag in ("not_found", "not_published"))
        return admits or self.stances.is_governed(_ASIDES, start, end)

    def stance_on(self, start: int, end: int) -> Stance:
        return "unsaid" if self.topic.is_echo(start, end) else self.stances.on(start, end)

    def is_given(self, start: int, end: int) -> bool:
        """Whether the answer itself puts the tokens forward, and for no other fact."""
        if self.is_aside(start, end) or self.stance_on(start, end) != "stated":
            return False
        return not any(map(self.is_taken, range(start, end)))

    def names_in(self, first: int, last: int) -> Iterator[Span]:
        """Yield the new runs of capitalized words, or of characters in a script without case."""
        text, done = self.text, first
        for at in range(first, last):
            dense = is_dense(text.words[at])
            if at < done or not (dense or text.capitalized(at)) or not self.is_new(at):
                continue
            if dense and (title := text.marks.at("titles", at)) and not is_hangul(text.words[at]):
                done = title.end
            elif dense:
                done = self._dense_end(at, last)
                if len(self.news(at, done)) > 1:
                    yield Span(at, done)
            elif not any(text.marks.at(tag, at) for tag in _NO_NAMES):
                start, end = name_around(self.answer, at, (at,), ("&",))
                start = next(n for n in range(max(start, done), at + 1) if self._opens(n, at))
                done = end
                titles = text.marks.within("titles", start, end - 1)
                start = titles[-1].end if titles and text.setting("capital_nouns") else start
                # `Michelin-trained` describes.
                if self.news(start, end) and not text.is_hyphen(end):
                    yield Span(start, end)

    def _opens(self, at: int, anchor: int) -> bool:
        if at == anchor:
            return True
        idle = at in self.answer.fillers or self.topic.is_about(at)
        return self.text.words[at].isalnum() and not idle

    def _dense_end(self, at: int, last: int) -> int:
        text, end = self.text, at + 1
        while end < last and text.joined(end):
            if sort := text.marks.at("sorts", end):
                end = sort.end
            elif text.marks.at("titles", end):
                break
            elif text.words[end] in NAME_DOTS or (is_dense(text.words[end]) and self.is_new(end)):
                end += 1
            else:
                break
        return end

    def may_be_any_word(self, start: int, end: int) -> bool:
        """Whether nothing marks the tokens as a name: any word may begin a sentence."""
        text = self.text
        if is_dense(text.words[start]):
            named = not self.answer.light.isdisjoint((end - 1, end))
            named = named or bool(text.marks.ending("titles", start))
            return not named and NAME_DOTS.isdisjoint(text.words[start:end])
        opens = text.starts_statement(start)
        return end - start == 1 and bool(opens or text.setting("capital_nouns"))
