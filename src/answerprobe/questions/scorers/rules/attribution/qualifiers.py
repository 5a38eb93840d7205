"""The words with a value that neither the question nor the fact accounts for.

They are how the rules notice a thing that no list knows: `the planetarium show costs €8`.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from answerprobe.questions.scorers.rules.attribution.fit import Target
from answerprobe.questions.scorers.rules.attribution.mention_context import MentionContext
from answerprobe.questions.scorers.rules.attribution.subjects import Subjects
from answerprobe.values.lazy import lazy
from answerprobe.values.text.tokens import is_dense, is_digits

_NEUTRAL = frozenset((
    "plain_words", "hedges", "now", "roughly", "roughly_after", "yes", "no", "at_least", "at_most",
    "choices", "pleasantries", "preambles", "disagreement", "only", "or", "and", "but", "was",
    "open", "opens", "closes", "closed", "copulas", "address_leads", "counters", "negation",
    "including", "sums", "concludes", "final", "asks_scale", "status",
))  # fmt: skip
_NEUTRAL_FOR_HOURS = _NEUTRAL | {
    "days", "short_days", "day_parts", "day_parts_before", "part_of_day", "clock_times", "always",
    "clock_offsets", "clock_endings", "hour_sign", "minute_sign", "oclock", "numbers", "at", "from",
    "until", "to", "between", "between_after", "from_after", "until_after", "except", "nonstop",
    "except_after", "pause", "some_day", "day_articles", "clock_articles", "including",
}  # fmt: skip
CONTACTS = ("phone", "email", "url")
_OF_ANY_THING = ("money", "status", "yesno")
_USUAL = frozenset((("item", "admission"), ("who", "adult")))


@dataclass(frozen=True)
class Qualifiers:
    context: MentionContext
    target: Target
    subjects: Subjects

    @lazy
    def all(self) -> frozenset[str]:
        """Those of its sentence and its headings."""
        return frozenset(word for scope in self.context.scopes for word in self._words(*scope))

    @lazy
    def own(self) -> frozenset[str]:
        return frozenset(self._words(*self.context.own))

    @lazy
    def recent(self) -> frozenset[str]:
        """Its own, and those of the clauses that lead up to it after any caveat."""
        return self.own.union(self._words(self._after_caveat, self.context.lead.end))

    @lazy
    def leading(self) -> frozenset[str]:
        """Those of the recent ones that stand where a sentence names what it is about."""
        mention = self.context.mention
        if self.context.kind != "hours":
            return frozenset(self._words(self._after_caveat, mention.start))
        # In `you can just drop by: they are open ...` the pronoun is the subject.
        pronouns = self.context.before("it")
        start = pronouns[-1].start if pronouns else self._after_caveat
        return frozenset(self._words(start, mention.end))

    @lazy
    def inherited(self) -> frozenset[str]:
        """`all`, and for a later value that nothing names, those that open its clause."""
        clause = self.context.answer.layout.clause(self.context.own.start, self.context.own.end)
        return self.all.union(self._words(clause.start, self.context.own.start))

    @lazy
    def repeated(self) -> frozenset[str]:
        """The words with it that the question asks with, apart from the subject's name."""
        answer, context = self.context.answer, self.context
        spans = ((context.lead.start, context.own.end), *context.sentence.headings[:2])
        words = {answer.words[at] for span in spans for at in range(*span)}
        return frozenset(filter(None, map(self.target.requested, words)))

    @property
    def restated(self) -> float:
        return word_count(self.repeated)

    @property
    def restates_question(self) -> bool:
        return 2 * len(self.repeated) >= max(1, len(self.target.request))

    @lazy
    def has_own_subject(self) -> bool:
        """True for `a tote bag costs €9`: another thing stands where the asked one would."""
        context, marks = self.context, self.context.answer.marks
        start, words = marks.past("articles", context.own.start), context.answer.words
        opens = context.answer.layout.clause(*context.own).start == context.own.start
        if context.kind not in _OF_ANY_THING or context.before("it") or not opens:
            return False
        links = [mark.start for tag in ("about", "copulas") for mark in context.before(tag)]
        links += [at for at in range(start, context.mention.start) if words[at] == ":"]
        end = min(links, default=context.mention.start)
        strange = set(self._words(start, end))
        if context.kind != "money":
            return bool(strange)
        # In `the going price is €9` the word for a price is the noun, and no verb.
        priced = marks.at("about", end) and any(at > end for at in links)
        noun = {words[at] for at in range(start, end) if context.answer.is_content(at)}
        return bool(noun and links) and not priced and noun <= strange

    @lazy
    def is_counted(self) -> bool:
        """Whether the number stands with a word of the label, or with what `how many` counts."""
        context, target = self.context, self.target
        depth, members = context.topics.get("count", (1, frozenset()))
        beside = range(context.mention.end - 1, min(context.own.end, context.mention.end + 2))
        named = (
            at in self._of_label or context.answer.words[at] in target.counted for at in beside
        )
        return any(named) or (depth == 0 and not members.isdisjoint(target.topics.get("count", ())))

    @lazy
    def follows_asked_label(self) -> bool:
        """Whether a word of an asked fact's label leads up to it: `revenue is £3m`."""
        answer = self.context.answer
        return any(
            answer.is_content(at)
            and self._past_known(at, hours=False) == at
            and self.subjects.asked.has(answer.words[at])
            and answer.words[at] not in self.target.name.positions
            for at in range(self._after_caveat, self.context.mention.start)
        )

    @lazy
    def heading(self) -> frozenset[str]:
        nearest = self.context.sentence.headings[:1] if self.context.sentence.listed else ()
        return frozenset(word for span in nearest for word in self._words(*span))

    def names(self, tag: str) -> bool:
        """Whether a word of the list, such as `venues`, stands before the value unexplained."""
        answer = self.context.answer
        marks = answer.marks.within(tag, self._after_caveat, self.context.mention.start)
        return any(next(self._words(mark.start, mark.end), None) for mark in marks)

    @property
    def _of_label(self) -> frozenset[int]:
        return self.target.label.places_in(self.context.answer).tokens

    @lazy
    def _after_caveat(self) -> int:
        answer, (start, end) = self.context.answer, self.context.lead
        for tag in ("not_found", "not_published", "but"):
            for mark in answer.marks.within(tag, start, end):
                start = max(start, answer.layout.clause(mark.end - 1, mark.end).end)
        return min(start, self.context.own.start)

    def _words(self, start: int, end: int) -> Iterator[str]:
        answer, mention = self.context.answer, self.context.mention
        hours = self.context.kind == "hours"
        at = start
        while at < end:
            # A statement of hours may span its sentence's subject.
            if mention.start <= at < mention.end and not hours:
                at = mention.end
                continue
            if (known := self._past_known(at, hours)) > at:
                at = known
                continue
            word = answer.words[at]
            if answer.is_content(at) or (is_digits(word) and not hours):
                free = answer.is_free(at, at + 1) or mention.start <= at < mention.end
                if free and not self._is_expected(at):
                    yield word
            at += 1

    def _is_expected(self, at: int) -> bool:
        """A word that only a quoted passage or a definition in the question has is not."""
        word, question = self.context.answer.words[at], self.context.answer.question
        aside = word in question.positions and word not in question.request
        named = at in self._of_label or word in self.target.name.positions
        return named or (not aside and self.subjects.known.has(word))

    def _past_known(self, at: int, hours: bool) -> int:
        marks = self.context.answer.marks
        known = marks.past_any(_NEUTRAL_FOR_HOURS if hours else _NEUTRAL, at)
        kinds = CONTACTS if self.context.kind in CONTACTS else (self.context.kind,)
        if (about := marks.at("about", at)) and not about.value.isdisjoint(kinds):
            known = max(known, about.end)
        if self.context.kind in CONTACTS:
            known = max(known, marks.past("enquiries", at))
        if topic := marks.at("topics", at):
            own = self.target.topics
            if topic.value & _USUAL or any(m in own.get(g, ()) for g, m in topic.value):
                known = max(known, topic.end)
        return known


def word_count(words: Iterable[str]) -> float:
    """Two characters of a script without spaces make about one word."""
    return sum(0.5 if is_dense(word) else 1 for word in words)
