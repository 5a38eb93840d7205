"""Whether a name in an answer is the registered one, a variant of it, or a namesake."""

from functools import cache

from answerprobe.questions.scorers.rules.text.spelling import Likeness, resembles, same_given_name
from answerprobe.questions.scorers.rules.text.terms import Finding, Grade, Term, Wording
from answerprobe.questions.scorers.rules.text.topic import Topic
from answerprobe.questions.scorers.rules.text.values import PARTICLES, Name, Value
from answerprobe.values.text.language import listed_in

CUT_SHORT = "it is the beginning of the registered name"
SURNAME_ONLY = "it is the last word of the registered name"
_GENERATIONS = frozenset(("jr", "sr", "junior", "senior"))
# In a shorter word that stands alone, one letter often makes another name.
_TRUSTED_SLIP = 9
_LONGEST_PERSONAL_NAME = 3


def _is_word(term: Term) -> bool:
    return term.number is None and term.key not in _GENERATIONS and term.key not in PARTICLES


@cache
def _streets(code: str) -> dict[str, str]:
    return {spelling: word for word, spelling in listed_in(code, "streets")}


class Pairing:
    """A registered name laid against a stated one, word by word."""

    def __init__(
        self, answer: Wording, value: Value, name: Name, stated: list[Term], topic: Topic
    ) -> None:
        self._answer, self._value, self._name, self._topic = answer, value, name, topic
        self._stated = stated
        self._pairs: dict[Term, Term] = {}
        self._pair_words()
        self._solid = bool(self._pairs)
        self._pair_variants()
        self._core = [term for term in name if _is_word(term) and not term.light]
        self._missing = [t for t in name if t not in self._pairs and not topic.gives(t)]
        self._extra = [term for term in self._unpaired() if not self._is_noun(term)]
        self._start = min((term.start for term in self._pairs.values()), default=0)
        self._end = max((term.end for term in self._pairs.values()), default=0)

    def _pair_words(self) -> None:
        for term, hits in zip(self._name, self._answer.hits_of(self._name), strict=True):
            for hit in hits:
                inside = [t for t in self._stated if hit.start < t.end and t.start < hit.end]
                if inside and hit.likeness > Likeness.CLOSE:
                    self._pairs[term] = inside[0]._replace(end=max(inside[-1].end, hit.end))
                    break

    def _pair_variants(self) -> None:
        for term in self._name:
            if term not in self._pairs:
                variants = (other for other in self._unpaired() if self._is_variant(term, other))
                if variant := next(variants, None):
                    self._pairs[term] = variant

    def _unpaired(self) -> list[Term]:
        paired = {at for term in self._pairs.values() for at in range(term.start, term.end)}
        return [term for term in self._stated if term.start not in paired]

    def _is_variant(self, term: Term, stated: Term) -> bool:
        """Whether the stated word is an initial, a short form or a misspelling of the term."""
        streets = _streets(self._answer.text.language.code)
        if term.key in streets and streets[term.key] == streets.get(stated.key):
            return self._solid
        if not (_is_word(term) and _is_word(stated)) or term.light or stated.light:
            return False
        given = term != self._name[-1]
        if term.initial or stated.initial:
            return given and term.key[0] == stated.key[0]
        if given and same_given_name(term.key, stated.key):
            return True
        return self._answer.compare(term, self._answer.text.words[stated.start]) > Likeness.NONE

    def _is_noun(self, term: Term) -> bool:
        """Whether the capital only marks a noun, as in `der Baumeister Schinkel`."""
        text = self._answer.text
        capitals = text.setting("capital_nouns")
        return bool(capitals and text.marks.ending("articles", term.start))

    def finding(self) -> Finding | None:
        if not self._pairs:
            return None
        span = self._start, self._end
        ends = [*span, *(end for term in self._extra for end in (term.start, term.end))]
        whole = min(ends), max(ends)
        lacking = [term for term in self._missing if term in self._core and not term.initial]
        named = self._answer.caseless or any(term.capital for term in self._pairs.values())
        if clash := self._clash():
            if not (self._solid and named) or self._topic.is_known(clash[1].start):
                return None
            one, other = sorted((term.key for term in clash), key=len)
            worded = clash[0].number is None and one[0] == other[0]
            alike, long = other.startswith(one) or resembles(one, other), len(self._pairs) > 1
            if worded and (alike or long):
                grade: Grade = "same" if alike and long and len(one) > 1 else "near"
                return Finding(*whole, grade, "one of its words is spelled otherwise")
            return Finding(*whole, "other", "it has a part of the name, but differs in another")
        if qualified := self._qualified(whole):
            return qualified
        if self._is_another_form():
            return Finding(*whole, "other", "it is a longer name, with another form of the word")
        if self._is_another_place():
            return Finding(*whole, "near", "it has another word in place of a generic noun")
        if not self._solid:
            trusted = len(self._pairs) > 1 or len(next(iter(self._pairs)).key) >= _TRUSTED_SLIP
            reason = "it is the registered name but for a letter or two"
            return None if lacking else Finding(*span, "same" if trusted else "near", reason)
        if any(map(self._is_needed_number, self._missing)):
            return Finding(*span, "near", "it lacks the name's number") if named else None
        paired = [term for term in self._core if term in self._pairs]
        if len(paired) < len(self._core) and all(map(self._topic.gives, paired)):
            return None
        if lacking:
            return self._shortened(lacking, whole) if named else None
        inner = (t.initial and self._start < t.start < self._end for t in self._extra)
        if any(term.initial for term in self._name) and any(inner):
            return Finding(*span, "near", "it has one more initial")
        return Finding(*span, "same", "it is the registered name")

    def _is_another_form(self) -> bool:
        """`The Harbour Times` is not `Time`, though `Ada Reed` is `Reed`."""
        if len(self._value.terms) > 1:
            return False
        plural = self._pairs[self._name[0]].key == self._name[0].key + "s"
        return plural and sum(term.capital and not term.light for term in self._extra) > 1

    def _is_another_place(self) -> bool:
        """`Bethnal Green` is not `Green Park`, nor is `Selwick Junction` the station `Selwick`."""
        added = (t for t in self._extra if t.capital and not t.light and _is_word(t))
        if all(self._topic.is_known(term.start) for term in added):
            return False
        dropped = any(self._value.text.marks.at("sorts", term.start) for term in self._missing)
        return len(self._core) == 1 and (dropped or self._topic.is_labelled_sort)

    def _is_needed_number(self, term: Term) -> bool:
        """A year that leads a name only dates it, as in `1995 Supra`."""
        dates = len(term.key) == 4 and term == self._name[0] and len(self._core) > 1
        return term.number is not None and not dates

    def _clash(self) -> tuple[Term, Term] | None:
        """Return a term of the name and the other word that stands in its place."""
        first, last = min(self._pairs).start, max(self._pairs).start
        for term in self._missing:
            side = (term.start > first) + (term.start > last)
            for other in self._extra:
                if term.number is not None and other.number is not None:
                    return term, other
                if term.key in _GENERATIONS and other.key in _GENERATIONS:
                    return term, other
                same_side = side == (other.start >= self._start) + (other.start >= self._end)
                if same_side and _is_word(term) and _is_word(other) and self._compete(term, other):
                    return term, other
        return None

    def _compete(self, term: Term, other: Term) -> bool:
        """Two titles may fit one person, but Mill Road is not Mill Lane."""
        if not (term.light or other.light):
            return True
        sort = self._value.text.marks.at("sorts", term.start)
        other_sort = self._answer.text.marks.at("sorts", other.start)
        return bool(sort and other_sort and other.capital and not self._topic.is_known(other.start))

    def _qualified(self, whole: tuple[int, int]) -> Finding | None:
        """South London is in London, but New York is not in York. Two stations are never one."""
        text = self._answer.text
        for term in self._extra:
            street = term.start == self._end and term.key in _streets(text.language.code)
            beside = term.end == self._start or term.start == self._end
            marked = text.marks.at("qualifiers", term.start) or (
                street and not self._topic.asks_for_place
            )
            if beside and term.capital and marked and not self._topic.is_known(term.start):
                sort = not street and text.marks.ending("sorts", self._end)
                return Finding(*whole, "other" if sort else "near", "it may be a longer name")
        return None

    def _may_be_surname(self, term: Term) -> bool:
        """Neither `British` nor the dress code `Casual` is a person."""
        return term.sense is None and self._topic.may_ask_for_person

    def _shortened(self, lacking: list[Term], whole: tuple[int, int]) -> Finding | None:
        kept = [term for term in self._core if term in self._pairs]
        value = self._value.text
        if not any(value.marks.at("qualifiers", term.start) for term in lacking):
            numbered = (
                any(term.number is not None for term in self._pairs) and kept == self._core[:1]
            )
            extra = [term for term in self._extra if not term.light]
            if len(kept) + numbered >= max(2, len(lacking)):
                reason = CUT_SHORT if self._core[-1] in lacking else "it is the name, shortened"
                if reason == CUT_SHORT and any(t.capital and t.end == self._start for t in extra):
                    return Finding(*whole, "other", "it is another name with some of these words")
                return Finding(self._start, self._end, "same", reason)
            # `The Journal of Finance` has no surname in it.
            marks = self._answer.text.marks
            thing = marks.ending("articles", self._start) and marks.at("name_links", self._end)
            personal = len(self._core) <= _LONGEST_PERSONAL_NAME and not (extra or thing)
            if personal and kept == self._core[-1:] and self._may_be_surname(kept[0]):
                return Finding(self._start, self._end, "same", SURNAME_ONLY)
        return Finding(*whole, "near", "it gives a part of the name")
