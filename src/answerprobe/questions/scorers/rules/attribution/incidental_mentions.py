"""Tell a value that an answer gives from one that it mentions in passing."""

from collections.abc import Sequence

from answerprobe.questions.scorers.rules.attribution import doubts
from answerprobe.questions.scorers.rules.attribution.fit import Level
from answerprobe.questions.scorers.rules.attribution.qualifiers import word_count
from answerprobe.questions.scorers.rules.attribution.ties import Tie
from answerprobe.values.text.replies import first_abstention, opening_reply

_FEW_WORDS, _SOME_WORDS = 2, 3


def without_incidental(ties: Sequence[Tie]) -> list[Tie]:
    """Drop the past tense beside a value for today, and values that are mentioned in passing."""
    if ties and ties[0].context.answer.marks.all("was") and any(map(_is_of_today, ties)):
        ties = [o for o in ties if not o.context.governed_by("was") or o.context.before("now")]
    abstention = first_abstention(ties[0].context.answer) if ties else None
    return [
        one
        for one in ties
        if not _in_passing(one)
        and (abstention is None or one.context.mention.end <= abstention or _is_outright(one))
    ]


def _is_of_today(one: Tie) -> bool:
    """True for `it is now €9` and `since March it is €9`."""
    context = one.context
    if context.kind == "date" or one.target.is_historical or context.near("was"):
        return False
    since = context.near("months") and (context.near("since") or context.near("since_after"))
    return context.near("now") or (since and not one.doubt)


def _in_passing(one: Tie) -> bool:
    """`Free` is said of maps too, most links are citations, and advice has times of its own."""
    context = one.context
    if one.fit.specific:
        return False
    if context.kind == "url":
        cited = context.mention.faint or context.before("according_to")
        return bool(cited) and not (
            one.target.asked or context.answer.is_about("url", *context.own)
        )
    if context.mention.faint and context.kind == "money":
        # `No, it is free to walk round` explains the reply to a question about the price.
        reply = opening_reply(context.answer)
        explains = reply is not None and context.own.start <= reply.end + 1
        spare = 1 if one.target.asked and (explains or one.fit.level == Level.NAMED) else 0
        return word_count(one.qualifiers.own) > spare
    if context.mention.faint and context.kind == "address":
        return bool(one.qualifiers.leading) and not one.target.asked
    return context.kind in ("hours", "quantity", "number") and bool(context.before("advice"))


def _is_outright(one: Tie) -> bool:
    """After saying that it has no value, an answer gives one only in so many words."""
    context, qualifiers = one.context, one.qualifiers
    elsewhere = one.doubt in (doubts.OTHER_PLACE, doubts.OTHER_YEAR)
    if elsewhere or one.fit.level == Level.ASIDE or _is_general_remark(one):
        return False
    if one.fit.specific or qualifiers.restated > word_count(qualifiers.recent):
        return True
    if context.before("advice"):
        return False
    estimated = context.near("hedges") or context.near("roughly") or context.before("reports")
    if estimated and not one.target.fact.published:
        return word_count(qualifiers.leading) <= _SOME_WORDS
    turned = context.answer.marks.within("but", context.sentence.start, context.mention.start)
    # An English label's words would have been found. In other languages they cannot be.
    unnamed = context.answer.language.code == "en" and one.target.label.words
    loose = estimated or (turned and not unnamed)
    return word_count(qualifiers.recent) <= (_FEW_WORDS if loose else 0)


def _is_general_remark(one: Tie) -> bool:
    """`Similar cafés charge €4` and `small cafés usually open at eight` are of no one café."""
    context = one.context
    span = (context.lead.start, context.own.end)
    if one.qualifiers.names("venues") or (context.before("other") and one.target.fact.published):
        return True
    places = context.answer.marks.within("venues", *span)
    return bool(places and context.near("hedges") and one.qualifiers.recent)
