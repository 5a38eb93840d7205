"""The claims of an answer that are typed values: prices, dates, hours and the like."""

from collections.abc import Iterator, Sequence
from datetime import date
from typing import Any

from answerprobe.questions.claims import Claim
from answerprobe.questions.scorers.rules.attribution import stance
from answerprobe.questions.scorers.rules.attribution.fit import Target
from answerprobe.questions.scorers.rules.attribution.mention_context import (
    MentionContext,
    contexts_of,
)
from answerprobe.questions.scorers.rules.attribution.subjects import Subjects
from answerprobe.questions.scorers.rules.attribution.ties import Tie, tie
from answerprobe.questions.scorers.rules.attribution.verdicts import EXPIRED, rule_on
from answerprobe.values.facts import Kind
from answerprobe.values.kinds import KINDS
from answerprobe.values.kinds.base import Judgment, Mention
from answerprobe.values.text.answer import Answer
from answerprobe.values.text.labels import members_of
from answerprobe.values.text.layout import Span
from answerprobe.values.text.replies import opening_reply

_UNTIED = Judgment("unverifiable", "no registered fact covers it")
_Values = dict[Kind, list[Mention[Any]]]


def _find_values(answer: Answer, targets: Sequence[Target]) -> _Values:
    found: _Values = {}
    for name, kind in KINDS.items():
        if kind.find is None:
            continue
        registered = [v for t in targets if t.fact.kind == name for v in t.reference.values]
        mentions = sorted(kind.find(answer, registered), key=lambda mention: mention.start)
        for mention in mentions:
            if not mention.shared:
                answer.take(mention.start, mention.end)
        if mentions:
            found[name] = mentions
    return found


def typed_claims(
    answer: Answer, targets: Sequence[Target], on: date | None
) -> tuple[list[Claim], list[Claim]]:
    """Return the claims about facts, and the values that no fact covers."""
    subjects = Subjects(answer, (target.fact for target in targets))
    question = answer.question
    raised = _find_values(question.fresh(), targets) if _may_hold_values(question) else {}
    tied: list[Claim] = []
    untied: list[Claim] = []
    for name, mentions in _find_values(answer, targets).items():
        own = [target for target in targets if target.fact.kind == name]
        repeated = {mention.readings for mention in raised.get(name, ())}
        mentions = [
            m
            for m in mentions
            if not _is_name(m, subjects) and (own or _may_stand(answer, m, name))
        ]
        contexts = [s for s in contexts_of(answer, name, mentions) if stance.is_asserted(s)]
        ties: dict[Target, list[Tie]] = {target: [] for target in own}
        for context in contexts if own else ():
            for one in tie(context, own, subjects, on):
                if context.mention.readings not in repeated or _is_affirmed(one):
                    ties[one.target].append(one)
        used = set()
        for target, found in ties.items():
            for one, ruling in rule_on(found):
                used.add(one.context.mention.start)
                tied.append(_claim_at(answer, one.context.mention, name, ruling, target.fact.id))
        untied += [
            _claim_at(answer, context.mention, name, _UNTIED, None)
            for context in contexts
            if context.mention.start not in used
            and context.mention.readings not in repeated
            and _is_checkable(context)
        ]
    claimed = {claim.fact for claim in tied}
    for target in targets:
        if target.fact.id not in claimed:
            tied += _without_value(answer, target, subjects, raised.get(target.fact.kind, []))
    return tied, untied


def _may_hold_values(question: Answer) -> bool:
    tags = ("free", "days")
    return bool(
        question.numerals or "." in question.words[:-1] or any(map(question.marks.all, tags))
    )


def _is_name(mention: Mention[Any], subjects: Subjects) -> bool:
    return mention.start in subjects.in_names and mention.end - 1 in subjects.in_names


def _may_stand(answer: Answer, mention: Mention[Any], kind: Kind) -> bool:
    """Whether the value could be a claim though no fact is of its kind."""
    counted = kind == "number" and answer.marks.at("topics", mention.end)
    return not mention.faint or kind == "money" or bool(counted)


def _is_affirmed(one: Tie) -> bool:
    """A value from the question is a claim only where the answer says it of the fact itself."""
    reply = opening_reply(one.context.answer)
    if reply is not None:
        return bool(reply.value) or one.right
    sentence, marks = one.context.sentence, one.context.answer.marks
    span = (sentence.start, sentence.end)
    if marks.within("not_found", *span) and not marks.within("but", *span):
        return False
    evident = one.target.reference.kind.piecemeal
    return one.right or evident or (one.fit.specific and one.context.kind != "number")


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
    """Find a yes or a no: to a fact of that kind, or to `Does it cost €12?`"""
    kind, fact = target.reference.kind, target.fact

    def concerns(clause: Span) -> bool:
        # The subject is usually within the clause, so its last token stands for the value.
        (context,) = contexts_of(answer, fact.kind, [Mention(clause.end - 1, clause.end, ())])
        return subjects.subject_of(context) in (None, fact.cluster) and not subjects.stranger_in(
            context
        )

    mentions: list[Mention[Any]] = []
    if kind.find_for is not None:
        mentions = list(kind.find_for(answer, fact, target.alone, concerns))
    elif target.alone and len(raised) == 1 and not kind.piecemeal and not raised[0].shared:
        reply = opening_reply(answer)
        proposed = not raised[0].faint and target.reference.fits(raised[0].readings)
        if reply and reply.value and proposed and len(answer.layout.sentences) == 1:
            mentions = [Mention(reply.start, reply.end, raised[0].readings)]
    for mention in mentions:
        ruling = target.reference.rule(mention.readings)
        if not target.holds:
            ruling = EXPIRED
        yield _claim_at(answer, mention, fact.kind, ruling, fact.id)


def _claim_at(
    answer: Answer, mention: Mention[Any], kind: Kind, ruling: Judgment, fact: str | None
) -> Claim:
    start, end = answer.offsets(mention.start, mention.end)
    return Claim(
        quote=answer.source[start:end],
        start=start,
        end=end,
        fact=fact,
        kind=kind,
        value=" or ".join(map(KINDS[kind].spell, mention.readings)),
        verdict=ruling.verdict,
        reason=ruling.reason,
    )
