"""Tying each value to the fact that it fits best. No rule here sees a registered value."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date

from answerprobe.questions.scorers.rules.attribution import doubts, tense
from answerprobe.questions.scorers.rules.attribution.fit import Fit, Level, Target
from answerprobe.questions.scorers.rules.attribution.mention_context import MentionContext
from answerprobe.questions.scorers.rules.attribution.qualifiers import Qualifiers
from answerprobe.questions.scorers.rules.attribution.subjects import Subjects
from answerprobe.values.lazy import lazy


@dataclass(frozen=True)
class Tie:
    """A value that may be a claim about a fact."""

    context: MentionContext
    target: Target
    fit: Fit
    qualifiers: Qualifiers
    on: date | None
    overriding: str | None = None
    """A doubt that comes from other places or other facts, and not from its own words."""

    @lazy
    def doubt(self) -> str | None:
        """Why a differing value would prove nothing."""
        return self.overriding or doubts.doubt_about(self.qualifiers, self.fit, self.on)


def tie(
    context: MentionContext, targets: Sequence[Target], subjects: Subjects, on: date | None
) -> list[Tie]:
    """Return the ties of an asserted value: none, one, or several for `adults and children`."""
    targets = [target for target in targets if target.reference.fits(context.mention.readings)]
    other_entity = subjects.stranger_in(context) if targets else None
    if not targets or other_entity == "declared":
        return []
    if subject := subjects.subject_of(context):
        targets = [target for target in targets if target.fact.cluster == subject]
    elif clusters := {target.fact.cluster for target in targets if target.asked}:
        targets = [target for target in targets if target.fact.cluster in clusters]
    past = context.kind != "date" and tense.is_of_another_time(context, on)
    ties = []
    for target in targets:
        fit = target.fit(context)
        if fit is None or (past and not target.is_historical):
            continue
        qualifiers = Qualifiers(context, target, subjects)
        if _is_about_the_fact(qualifiers, fit, len(targets)):
            doubt = doubts.OTHER_PLACE if other_entity else None
            ties.append(Tie(context, target, fit, qualifiers, on, doubt))
    return _best(ties)


def _is_about_the_fact(qualifiers: Qualifiers, fit: Fit, rivals: int) -> bool:
    """A value that nothing names answers the question. Any other fact must be named."""
    context, target = qualifiers.context, qualifiers.target
    if _is_difference(context) and not (fit.worded or target.is_extra or qualifiers.restated > 1):
        return False
    if target.asked:
        return fit.specific or not qualifiers.has_own_subject
    if fit.level == Level.ASIDE:
        return False
    if fit.specific:
        # A count is of what stands beside it, and not of what a heading names.
        return context.kind != "number" or qualifiers.is_counted or not qualifiers.own
    if target.is_special:
        return False
    if target.reference.kind.self_evident:
        return not ((target.label.words or target.label.cues) and rivals > 1)
    if context.kind == "url":
        return context.answer.is_about("url", *context.own) and not qualifiers.own
    if fit.level == Level.NAMED:
        return not qualifiers.own
    # `It costs €5` can only be about the subject's one price.
    if context.kind != "money" or rivals > 1 or context.mention.faint:
        return False
    if qualifiers.follows_asked_label:
        return False
    if qualifiers.restated:  # The question names it, though it asks for something else.
        return len(qualifiers.recent) <= 1
    return not (qualifiers.recent or target.label.words)


def _is_difference(context: MentionContext) -> bool:
    """True for `€2 cheaper` and `a surcharge of €2`."""
    answer, mention = context.answer, context.mention
    if context.kind not in ("money", "quantity", "number"):
        return False
    leads = (mark for mark in context.before("difference") if mention.start - mark.end <= 2)
    return bool(answer.marks.at("difference_after", mention.end) or next(leads, None))


def _best(ties: list[Tie]) -> list[Tie]:
    """Keep the fact that is best named. Of equals, the asked one, and then the usual one."""
    if len(ties) < 2:
        return ties

    def evidence(one: Tie) -> tuple[Level, float]:
        # `Ticket` goes without saying, so it counts only beside a specific word.
        fit = one.fit
        return (fit.level, fit.weight) if fit.specific else (min(fit.level, Level.PLAIN), 0)

    most = max(map(evidence, ties))
    ties = [one for one in ties if evidence(one) == most]
    if most[1] and _are_named_apart(ties):
        return ties
    ties = [one for one in ties if one.target.asked] or ties
    ties = [one for one in ties if not one.target.is_special] or ties
    return ties if len(ties) == 1 else [replace(one, overriding=doubts.UNCLEAR) for one in ties]


def _are_named_apart(ties: list[Tie]) -> bool:
    named = ties[0].context.topics.get("who", (0, frozenset()))[1]
    members = [frozenset(one.target.topics.get("who", ())) & named for one in ties]
    return all(members) and len(set(members)) == len(members)
