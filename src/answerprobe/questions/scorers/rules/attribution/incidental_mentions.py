"""Tell a value that an answer gives from one that it mentions in passing."""

from collections.abc import Sequence

from answerprobe.questions.scorers.rules.attribution.fit import Level
from answerprobe.questions.scorers.rules.attribution.qualifiers import word_count
from answerprobe.questions.scorers.rules.attribution.ties import Tie
from answerprobe.values.text.labels import members_of
from answerprobe.values.text.replies import finds_nothing, opening_reply, said_unpublished

_FEW_WORDS = 2


def without_incidental(ties: Sequence[Tie]) -> list[Tie]:
    """Drop values that are mentioned in passing."""
    if not ties:
        return []
    answer = ties[0].context.answer
    today = any(map(_is_of_today, ties))
    if today and ties[0].context.kind != "date":
        ties = [o for o in ties if not o.context.governed_by("was") or o.context.before("now")]
    abstains = finds_nothing(answer) or bool(said_unpublished(answer))
    return [one for one in ties if not _in_passing(one, abstains)]


def _is_of_today(one: Tie) -> bool:
    """True for `it is now €9` and `since March it is €9`."""
    context = one.context
    since = context.near("months") and (context.near("since") or context.near("since_after"))
    dated = since and not one.doubt and one.fit.level > Level.ASIDE
    return (context.near("now") or dated) and not context.near("was")


def _in_passing(one: Tie, abstains: bool) -> bool:
    context, fit = one.context, one.fit
    if context.mention.faint and context.kind in ("money", "url", "address"):
        # `Free` is said of maps and Wi-Fi too, and most links are citations.
        named = fit.specific or (one.right if context.kind != "money" else _explains_reply(one))
        if one.qualifiers.own and not named and not (one.right and fit.level == Level.NAMED):
            return True
        if context.kind == "url" and not one.right:
            return not context.answer.is_about("url", *context.own)
    if context.kind in ("hours", "quantity", "number") and context.before("advice"):
        return not one.right and not fit.specific
    return abstains and not _is_outright(one)


def _explains_reply(one: Tie) -> bool:
    """True for the `free` of `No, it is free to walk round`, where the price was asked for."""
    answer, mention = one.context.answer, one.context.mention
    reply = opening_reply(answer)
    if reply is None or not one.target.asked or one.fit.level == Level.ASIDE:
        return False
    first = one.context.own.start <= reply.end + 1
    topics = answer.marks.within("topics", *one.context.own)
    if not first or members_of("amenity", *topics):
        return False
    alone = not any(numeral.start >= mention.end for numeral in answer.numerals.values())
    plain = word_count(one.qualifiers.own) <= 1 and bool(answer.question.marks.all("free"))
    return one.right or (alone and (plain or one.fit.level == Level.NAMED))


def _is_outright(one: Tie) -> bool:
    """An answer that says it has no value gives one only in so many words."""
    context, fit, kind = one.context, one.fit, one.target.reference.kind
    answer = context.answer
    if (
        one.other_entity
        or fit.level == Level.ASIDE
        or (one.qualifiers.names("venues") and not one.right)
    ):
        return False
    if context.before("advice") and not (one.right or fit.specific):
        return False
    if one.qualifiers.subjects.is_disowned(context):
        return False
    if context.before("other") and one.target.fact.published and not fit.specific:
        return False
    labelled = kind.self_evident and answer.is_about(context.kind, *context.own)
    if labelled and one.qualifiers.follows_subject:
        return True
    if fit.specific or not one.qualifiers.recent or (one.right and fit.level == Level.NAMED):
        return True
    if one.target.asked and not one.target.fact.published and context.before("reports"):
        return True
    words = word_count(one.qualifiers.recent)
    if context.near("hedges") or context.near("roughly"):
        return words <= _FEW_WORDS or not one.target.fact.published
    # An English label's words would have been found. In other languages they cannot be.
    unnamed = answer.language.code == "en" and one.target.label.words and not kind.self_evident
    turned = answer.marks.within("but", context.sentence.start, context.mention.start)
    return not unnamed and words <= (1 if kind.self_evident else _FEW_WORDS * bool(turned))
