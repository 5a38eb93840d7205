"""The claims that are typed values: find them, tie each to its fact, and compare."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from answerprobe.questions.claims import Claim
from answerprobe.questions.scorers.rules.attribution import doubts, working
from answerprobe.questions.scorers.rules.attribution.choice import choose
from answerprobe.questions.scorers.rules.attribution.fit import Level, Target
from answerprobe.questions.scorers.rules.attribution.mention_context import (
    MentionContext,
    contexts_of,
)
from answerprobe.questions.scorers.rules.attribution.qualifiers import Qualifiers
from answerprobe.questions.scorers.rules.attribution.stance import Stances
from answerprobe.questions.scorers.rules.attribution.subjects import Subjects
from answerprobe.questions.scorers.rules.attribution.ties import Tie, tie
from answerprobe.questions.scorers.rules.brief import Brief
from answerprobe.questions.scorers.rules.comparison import rule_on
from answerprobe.questions.scorers.rules.finding import find_values
from answerprobe.values.facts import Kind
from answerprobe.values.kinds import KINDS
from answerprobe.values.kinds.base import Judgment, Mention
from answerprobe.values.text.answer import Answer
from answerprobe.values.text.labels import members_of
from answerprobe.values.text.layout import Span
from answerprobe.values.text.replies import opening_reply

_UNTIED = Judgment("unverifiable", "no registered fact covers it")


def typed_claims(answer: Answer, brief: Brief) -> tuple[list[Claim], list[Claim], list[Claim]]:
    """Return the claims about facts, those of them that no word names, and the other values."""
    subjects, raised = Subjects(answer, brief.names), brief.raised
    stances = Stances(answer, lambda at: subjects.known.has(answer.words[at]))
    tied: list[Claim] = []
    unnamed: list[Claim] = []
    untied: list[Claim] = []
    for kind, mentions in find_values(answer, brief.by_kind).items():
        own = brief.by_kind.get(kind, [])
        repeated = {mention.readings for mention in raised.get(kind, ())}
        mentions = [mention for mention in mentions if not subjects.is_in_name(mention)]
        contexts = [
            context
            for context in contexts_of(answer, kind, mentions)
            if stances.on(context.mention.start, context.mention.end) == "stated"
            and not working.is_operand(context)
        ]
        ties: dict[Target, list[Tie]] = {}
        for context in contexts if own else ():
            for one in tie(context, own, subjects, brief.on):
                ties.setdefault(one.target, []).append(one)
        used = set()
        for target, found in ties.items():
            fresh = [one for one in found if one.context.mention.readings not in repeated]
            for one, judgment in rule_on(choose(_affirmed(found, fresh))):
                used.add(one.context.mention.start)
                tied.append(_claim_at(answer, one.context.mention, kind, judgment, target.fact.id))
                if not _is_named(one):
                    unnamed.append(tied[-1])
        untied += [
            _claim_at(answer, context.mention, kind, _UNTIED, None)
            for context in contexts
            if context.mention.start not in used
            and context.mention.readings not in repeated
            and _is_checkable(context)
        ]
    claimed = {claim.fact for claim in tied}
    for target in brief.targets:
        if target.fact.id not in claimed:
            tied += _without_value(answer, target, subjects, raised.get(target.fact.kind, []))
    return tied, unnamed, untied


def _is_named(one: Tie) -> bool:
    if one.fit.level == Level.NAMED or one.target.reference.kind.self_evident:
        return True
    return one.target.asked and one.qualifiers.restated > 0


def _affirmed(ties: list[Tie], fresh: list[Tie]) -> list[Tie]:
    """A value from the question is a claim after a yes, or if the answer gives no other."""
    if ties[0].target.reference.kind.piecemeal or len(fresh) == len(ties):
        return ties
    answer, reply = ties[0].context.answer, opening_reply(ties[0].context.answer)
    if reply and reply.value:
        return ties
    if fresh or reply or answer.marks.all("not_found"):
        return fresh
    if ties[0].context.kind not in ("date", "number"):
        return ties
    # `The 2019 final` in a reply to a question about it need not date it.
    return [replace(one, overriding=doubts.OTHER_THING) for one in ties]


def _is_checkable(context: MentionContext) -> bool:
    """Whether a value that is tied to no fact still states something."""
    if context.kind in ("hours", "quantity", "number", "date") and context.before("advice"):
        return False
    if not context.mention.faint:
        return True
    if context.kind == "number":
        return bool(members_of("count", context.answer.marks.at("topics", context.mention.end)))
    return context.kind == "money" and bool(context.topics)


def _without_value(
    answer: Answer, target: Target, subjects: Subjects, raised: list[Mention[Any]]
) -> Iterator[Claim]:
    """Find a status, or a yes or a no: to a fact of that kind, or to `Does it cost €12?`"""
    kind, fact = target.reference.kind, target.fact

    def concerns(span: Span) -> bool:
        # The subject is usually within the span, so its last token stands for the value.
        (context,) = contexts_of(answer, fact.kind, [Mention(span.end - 1, span.end, ())])
        if subjects.subject_of(context) not in (None, fact.cluster) or subjects.stranger_in(
            context
        ):
            return False
        if fact.kind != "status" and not target.label.status:
            return True
        (context,) = contexts_of(answer, fact.kind, [Mention(*span, ())])
        return not Qualifiers(context, target, subjects).has_own_subject

    mentions: list[Mention[Any]] = []
    if kind.find_for is not None:
        mentions = list(kind.find_for(answer, fact, target.alone, concerns))
    elif target.alone and len(raised) == 1 and not kind.piecemeal and not raised[0].shared:
        reply = opening_reply(answer)
        proposed = not raised[0].faint and target.reference.fits(raised[0].readings)
        if reply and reply.value and proposed and len(answer.layout.sentences) == 1:
            mentions = [Mention(reply.start, reply.end, raised[0].readings)]
    for mention in mentions:
        judgment = target.reference.rule(mention.readings)
        yield _claim_at(answer, mention, fact.kind, judgment, fact.id)


def _claim_at(
    answer: Answer, mention: Mention[Any], kind: Kind, judgment: Judgment, fact: str | None
) -> Claim:
    return Claim.quoting(
        answer.source,
        answer.offsets(mention.start, mention.end),
        fact=fact,
        kind=kind,
        value=" or ".join(map(KINDS[kind].spell, mention.readings)),
        verdict=judgment.verdict,
        reason=judgment.reason,
    )
