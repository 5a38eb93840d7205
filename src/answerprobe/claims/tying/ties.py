"""Tying each value to the fact that it fits best."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property

from answerprobe.claims.kinds.base import Ruling
from answerprobe.claims.reading.tokens import is_digits
from answerprobe.claims.tying import stance
from answerprobe.claims.tying.fit import Fit, Level, Target
from answerprobe.claims.tying.setting import Setting
from answerprobe.claims.tying.subjects import Subjects

# Words of these lists do not set one value apart from another.
_NEUTRAL = frozenset((
    "about", "plain_words", "hedges", "now", "roughly", "roughly_after", "venues", "yes", "no",
    "at_least", "at_most", "choices", "pleasantries", "disagreement", "only", "or", "and", "but",
    "was", "open", "opens", "closes", "copulas", "address_leads", "counters",
))  # fmt: skip


@dataclass(frozen=True)
class Tie:
    """A value that may be a claim about a fact."""

    setting: Setting
    target: Target
    fit: Fit
    ruling: Ruling
    subjects: Subjects
    doubt: str | None
    """Why a differing value would prove nothing."""
    stranger: bool

    @property
    def right(self) -> bool:
        return self.ruling.verdict == "correct"

    @cached_property
    def qualifiers(self) -> frozenset[str]:
        """The words with the value that neither the question nor the fact accounts for."""
        setting = self.setting
        return frozenset(word for scope in setting.scopes for word in self._unexplained(*scope))

    @cached_property
    def own_qualifiers(self) -> frozenset[str]:
        return frozenset(self._unexplained(*self.setting.own))

    @cached_property
    def recent_qualifiers(self) -> frozenset[str]:
        """Its own, and those of the clauses that lead up to it after any caveat."""
        answer, (start, end) = self.setting.answer, self.setting.lead
        for tag in ("not_found", "not_published", "but"):
            for mark in answer.marks.within(tag, start, end):
                start = max(start, answer.layout.clause(mark.end - 1, mark.end).end)
        return self.own_qualifiers.union(self._unexplained(start, end))

    def _unexplained(self, start: int, end: int) -> Iterator[str]:
        answer, mention = self.setting.answer, self.setting.mention
        at = start
        while at < end:
            word = answer.words[at]
            if mention.start <= at < mention.end:
                at = mention.end
                continue
            known = answer.marks.past_any(_NEUTRAL, at)
            if topic := answer.marks.at("topics", at):
                own = self.target.topics
                usual = {("item", "admission"), ("who", "adult")}
                if topic.value & usual or any(m in own.get(g, ()) for g, m in topic.value):
                    known = max(known, topic.end)
            telling = known == at and (answer.is_content(at) or is_digits(word))
            telling = telling and answer.is_free(at, at + 1) and at not in self.target.own_tokens
            if telling and not self.subjects.knows(word):
                yield word
            at = max(known, at + 1)


def tie(
    setting: Setting, targets: Sequence[Target], subjects: Subjects, on: date | None
) -> list[Tie]:
    """Return the ties of an asserted value: none, one, or several for `adults and children`."""
    mention = setting.mention
    targets = [target for target in targets if target.reference.fits(mention.readings)]
    if not targets:
        return []
    kind = targets[0].reference.kind
    stranger = subjects.stranger_in(setting)
    if stranger == "declared" or (
        setting.kind != "date" and stance.is_of_another_time(setting, on)
    ):
        return []
    if subject := subjects.subject_of(setting):
        targets = [target for target in targets if target.fact.cluster == subject]
    elif any(target.asked for target in targets):
        clusters = {target.fact.cluster for target in targets if target.asked}
        targets = [target for target in targets if target.fact.cluster in clusters]
    doubt = "it may be about another place" if stranger else None
    if kind.changes and stance.is_dated(setting, on):
        doubt = "it is given for another year"
    difference = kind.parse_tolerance is not None and stance.is_difference(setting)
    ties = []
    for target in targets:
        fit = target.fit(setting)
        if fit is None or (difference and not (fit.specific and target.is_special)):
            continue
        ruling = target.reference.rule(mention.readings)
        special = fit.doubtful or _is_narrower(setting) or _on_some_days(setting, fit)
        own_doubt = doubt or ("it may hold for a special case only" if special else None)
        one = Tie(setting, target, fit, ruling, subjects, own_doubt, bool(stranger))
        if target.asked or _is_volunteered(one, len(targets)):
            ties.append(one)
    return _best(ties)


def _is_narrower(setting: Setting) -> bool:
    """`Under 3s go free` is not the child's price, and the phone has hours of its own."""
    answer, near = setting.answer, (setting.lead.start, setting.own.end)
    if setting.kind == "hours":
        return answer.is_about("phone", *near)
    free = (
        setting.kind == "money"
        and setting.mention.faint
        and setting.mention.start not in answer.numerals
    )
    return free and any(is_digits(word) for word in answer.words[slice(*near)])


def _on_some_days(setting: Setting, fit: Fit) -> bool:
    """A price for Sundays need not be the registered one, unless the fact is about Sundays."""
    if setting.kind != "money" or setting.answer.question.marks.all("days"):
        return False
    marks = setting.answer.marks
    days = [mark for scope in setting.scopes for mark in marks.within("days", *scope)]
    return any(len(mark.value.split()) < 7 for mark in days) and not (
        fit.specific and fit.weight >= 4
    )


def _is_volunteered(one: Tie, rivals: int) -> bool:
    """Whether a value is about a fact that nobody asked for."""
    fit, target, setting = one.fit, one.target, one.setting
    kind = target.reference.kind
    if fit.level == Level.ASIDE:
        return one.right and kind.self_evident
    if fit.specific or (one.right and not (setting.mention.faint and fit.level < Level.NAMED)):
        return True
    if target.is_special or target.label.cues:
        return fit.level == Level.NAMED and not target.is_special and not one.own_qualifiers
    if kind.self_evident:
        return not (target.label.words and rivals > 1)
    if setting.kind == "url":
        return setting.answer.is_about("url", *setting.own) and not one.own_qualifiers
    if fit.level == Level.NAMED:
        return not one.own_qualifiers
    # The label is in another language, but the question names the thing that has this price.
    answer = setting.answer
    words = (answer.words[at] for at in range(*setting.own) if answer.is_content(at))
    names = set(target.fact.subject.lower().split())
    raised = any(w in answer.question.positions and w not in names and len(w) > 5 for w in words)
    foreign = answer.language.code != "en" and setting.kind == "money"
    return foreign and rivals == 1 and raised and len(one.own_qualifiers) < 2


def _best(ties: list[Tie]) -> list[Tie]:
    if len(ties) < 2:
        return ties

    def evidence(one: Tie) -> tuple[Level, float]:
        # `Ticket` and `adult` go without saying, so they count only beside a specific word.
        return (
            (one.fit.level, one.fit.weight)
            if one.fit.specific
            else (min(one.fit.level, Level.PLAIN), 0)
        )

    most = max(map(evidence, ties))
    ties = [one for one in ties if evidence(one) == most]
    if len(ties) > 1 and most[1] and _are_named_apart(ties):
        return ties
    if not most[1] and (asked := [one for one in ties if one.target.asked]):
        # An unlabelled value answers the question, unless the answer gives other values too.
        ties = asked
    if right := [one for one in ties if one.right]:
        return [min(right, key=lambda one: (not one.target.asked, one.target.is_special))]
    usual = [one for one in ties if not one.target.is_special] or ties
    usual = [one for one in usual if one.target.asked] or usual
    if len(usual) > 1:
        first = usual[0]
        doubt = "it does not say which of several facts it is about"
        return [
            Tie(
                first.setting,
                first.target,
                first.fit,
                first.ruling,
                first.subjects,
                doubt,
                first.stranger,
            )
        ]
    return usual


def _are_named_apart(ties: list[Tie]) -> bool:
    named = ties[0].setting.topics.get("who", (0, frozenset()))[1]
    members = [frozenset(one.target.topics.get("who", ())) & named for one in ties]
    return all(members) and len(set(members)) == len(members)
