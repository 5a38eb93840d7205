"""Tying each value to the fact that it fits best."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date

from answerprobe.questions.scorers.rules.attribution import doubts, stance, tense
from answerprobe.questions.scorers.rules.attribution.fit import Fit, Level, Target
from answerprobe.questions.scorers.rules.attribution.mention_context import MentionContext
from answerprobe.questions.scorers.rules.attribution.qualifiers import Qualifiers
from answerprobe.questions.scorers.rules.attribution.subjects import Subjects
from answerprobe.values.kinds.base import Judgment

_TELLING_WORD = 6


@dataclass(frozen=True, slots=True)
class Tie:
    """A value that may be a claim about a fact."""

    context: MentionContext
    target: Target
    fit: Fit
    ruling: Judgment
    qualifiers: Qualifiers
    other_entity: bool
    """It stands with the name of a place that may not be the subject."""
    doubt: str | None = None
    """Why a differing value would prove nothing."""

    @property
    def right(self) -> bool:
        return self.ruling.verdict == "correct"


def tie(
    context: MentionContext, targets: Sequence[Target], subjects: Subjects, on: date | None
) -> list[Tie]:
    """Return the ties of an asserted value: none, one, or several for `adults and children`."""
    readings = context.mention.readings
    targets = [target for target in targets if target.reference.fits(readings)]
    other_entity = subjects.stranger_in(context) if targets else None
    if not targets or other_entity == "declared":
        return []
    if context.kind != "date" and tense.is_of_another_time(context, on):
        return []
    if subject := subjects.subject_of(context):
        targets = [target for target in targets if target.fact.cluster == subject]
    elif clusters := {target.fact.cluster for target in targets if target.asked}:
        targets = [target for target in targets if target.fact.cluster in clusters]
    difference = context.kind in ("money", "quantity", "number") and stance.is_difference(context)
    ties = []
    for target in targets:
        fit = target.fit(context)
        if fit is None or (difference and not (fit.worded or target.is_extra)):
            continue
        qualifiers = Qualifiers(context, target, subjects)
        one = Tie(
            context, target, fit, target.reference.rule(readings), qualifiers, bool(other_entity)
        )
        if target.asked or _is_volunteered(one, len(targets)):
            ties.append(one)
    return [_with_doubt(one, on) for one in _best(ties)]


def _with_doubt(one: Tie, on: date | None) -> Tie:
    if one.other_entity:
        return replace(one, doubt=doubts.OTHER_PLACE)
    if one.right or one.doubt:
        return one
    return replace(one, doubt=doubts.doubt_about(one.qualifiers, one.fit, on))


def _is_volunteered(one: Tie, rivals: int) -> bool:
    """Whether a value is about a fact that nobody asked for."""
    fit, target, context = one.fit, one.target, one.context
    kind = target.reference.kind
    if fit.level == Level.ASIDE:
        return one.right and kind.self_evident
    if fit.specific or (one.right and not (context.mention.faint and fit.level < Level.NAMED)):
        return True
    if target.is_special:
        return False
    if kind.self_evident:
        return not ((target.label.words or target.label.cues) and rivals > 1)
    if context.kind == "url":
        return context.answer.is_about("url", *context.own) and not one.qualifiers.own
    if fit.level == Level.NAMED:
        return not one.qualifiers.own
    # `It costs €5` can only be about the subject's one price.
    bare = context.kind == "money" and not (one.qualifiers.recent or target.label.words)
    return rivals == 1 and ((bare and not context.mention.faint) or _is_named_by_the_question(one))


def _is_named_by_the_question(one: Tie) -> bool:
    """An English label cannot be found in another language, but the question may name its thing."""
    context, answer = one.context, one.context.answer
    if answer.language.code == "en" or context.kind != "money" or one.target.label.cues:
        return False
    words = {answer.words[at] for at in range(*context.own) if answer.is_content(at)}
    words = words & answer.question.positions.keys() - set(one.target.name.words)
    return any(len(word) >= _TELLING_WORD for word in words) and len(one.qualifiers.own) < 2


def _best(ties: list[Tie]) -> list[Tie]:
    if len(ties) < 2:
        return ties

    def evidence(one: Tie) -> tuple[Level, float]:
        # `Ticket` goes without saying, so it counts only beside a specific word.
        fit = one.fit
        return (fit.level, fit.weight) if fit.specific else (min(fit.level, Level.PLAIN), 0)

    most = max(map(evidence, ties))
    ties = [one for one in ties if evidence(one) == most]
    if len(ties) > 1 and most[1] and _are_named_apart(ties):
        return ties
    asked = [one for one in ties if one.target.asked]
    rights = [one for one in ties if one.right]
    # A bare value answers the question. One with words of its own may be the other fact's.
    if asked and not most[1] and not (rights and asked[0].qualifiers.own):
        ties, rights = asked, [one for one in asked if one.right]
    if rights:
        return [min(rights, key=lambda one: (not one.target.asked, one.target.is_special))]
    usual = [one for one in ties if not one.target.is_special] or ties
    usual = [one for one in usual if one.target.asked] or usual
    return usual if len(usual) == 1 else [replace(usual[0], doubt=doubts.UNCLEAR)]


def _are_named_apart(ties: list[Tie]) -> bool:
    named = ties[0].context.topics.get("who", (0, frozenset()))[1]
    members = [frozenset(one.target.topics.get("who", ())) & named for one in ties]
    return all(members) and len(set(members)) == len(members)
