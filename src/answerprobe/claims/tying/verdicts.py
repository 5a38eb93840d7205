"""From all the values tied to one fact to the claims about it."""

from collections.abc import Iterator, Sequence

from answerprobe.claims.kinds.base import Ruling
from answerprobe.claims.reading.replies import finds_nothing, said_unpublished
from answerprobe.claims.reading.tokens import is_dense
from answerprobe.claims.tying.fit import Level
from answerprobe.claims.tying.ties import Tie

EXPIRED = Ruling("unverifiable", "the fact did not hold on the answer's date")
_UNREAD = "the rules have no words for this language, so they cannot tell what it belongs to"
_MOST_COMPARED = 8
_FEW_WORDS = 2


def rule_on(ties: Sequence[Tie]) -> Iterator[tuple[Tie, Ruling]]:
    """Yield the ties that are claims about their fact. The others belong to something else."""
    ties = _in_earnest(ties)
    if not ties:
        return
    if ties[0].target.reference.kind.piecemeal:
        ties = [one for one in ties if not one.stranger] or ties
        best = min(Level.PLAIN, max(one.fit.level for one in ties))
        yield from ((one, _ruling(one)) for one in ties if one.fit.level >= best)
        return
    sure = [one for one in ties if not one.doubt and one.fit.level > Level.ASIDE]
    rights = [one for one in ties if one.right and _may_count(one, sure)][:_MOST_COMPARED]
    leading = rights or [max(ties, key=_standing)]
    for one in ties:
        if any(one is other for other in leading) or (
            not one.right and _contradicts(one, min(leading, key=lambda o: len(o.qualifiers)))
        ):
            yield one, _ruling(one)


def _standing(one: Tie) -> tuple[bool, bool, bool, bool]:
    """Rank the values that may be the answer. Of equals, the first is."""
    fit = one.fit
    return not one.doubt, fit.level > Level.ASIDE, fit.specific, not one.own_qualifiers


def _may_count(right: Tie, sure: Sequence[Tie]) -> bool:
    """A matching value under another name is no answer when the fact has its own value."""
    return not sure or not (right.stranger or right.fit.level == Level.ASIDE)


def _in_earnest(ties: Sequence[Tie]) -> list[Tie]:
    """Drop values that are mentioned in passing."""
    if not ties:
        return []
    answer = ties[0].setting.answer
    today = any(one.setting.near("now") and not one.setting.near("was") for one in ties)
    if today and ties[0].setting.kind != "date":
        ties = [o for o in ties if not o.setting.before("was") or o.setting.before("now")]
    abstains = finds_nothing(answer) or bool(said_unpublished(answer))
    return [one for one in ties if not _in_passing(one, abstains)]


def _in_passing(one: Tie, abstains: bool) -> bool:
    setting, fit = one.setting, one.fit
    if setting.mention.faint and setting.kind in ("money", "url", "address"):
        # `Free` is said of maps and Wi-Fi too, and most links are citations.
        named = fit.specific or (setting.kind != "money" and one.right)
        if one.own_qualifiers and not named and not (one.right and fit.level == Level.NAMED):
            return True
        if setting.kind == "url" and not one.right:
            return not setting.answer.is_about("url", *setting.own)
    if setting.kind in ("hours", "quantity", "number") and setting.before("advice"):
        return not one.right and not fit.specific
    return abstains and not _is_outright(one)


def _is_outright(one: Tie) -> bool:
    """An answer that says it has no value gives one only in so many words."""
    setting, fit, kind = one.setting, one.fit, one.target.reference.kind
    answer = setting.answer
    if one.stranger or fit.level == Level.ASIDE:
        return False
    if setting.before("advice") and not (one.right or fit.specific):
        return False
    if fit.specific or not one.recent_qualifiers or (one.right and fit.level == Level.NAMED):
        return True
    words = sum(0.5 if is_dense(word) else 1 for word in one.recent_qualifiers)
    if setting.near("hedges") or setting.near("roughly"):
        return words <= _FEW_WORDS or not one.target.fact.published
    # An English label's words would have been found. In other languages they cannot be.
    unnamed = answer.language.code == "en" and one.target.label.words and not kind.self_evident
    turned = answer.marks.within("but", setting.sentence.start, setting.mention.start)
    return not unnamed and words <= (_FEW_WORDS if turned else kind.self_evident)


def _contradicts(one: Tie, other: Tie) -> bool:
    """Whether a differing value is offered for the same thing as another, with nothing between."""
    if one.doubt or one.fit.level == Level.ASIDE or one.setting.bracketed:
        return False
    answer = one.setting.answer
    sentence = one.setting.sentence
    same_sentence = sentence is other.setting.sentence
    spans = ((sentence.start, sentence.end), *sentence.headings)
    guessing = any(
        answer.marks.within(t, *s) for t in ("hedges", "choices", "disagreement") for s in spans
    )
    alternative = same_sentence and bool(answer.marks.within("or", sentence.start, sentence.end))
    if one.target.reference.kind.several and other.right:
        return guessing and (alternative or sentence.listed) and not one.own_qualifiers
    if one.qualifiers - other.qualifiers:
        return False
    if alternative or guessing:
        return True
    if same_sentence and one.setting.mention.start > other.setting.mention.start:
        return False  # `€14 and €6`, each for something that was named before
    return one.fit.specific >= other.fit.specific and (
        not same_sentence or bool(other.own_qualifiers)
    )


def _ruling(one: Tie) -> Ruling:
    ruling, target = one.ruling, one.target
    if not target.holds:
        return EXPIRED
    if ruling.verdict in ("incorrect", "invented"):
        if not one.setting.answer.language.covered and target.reference.kind.needs_words:
            return Ruling("unverifiable", _UNREAD)
        if one.doubt:
            return Ruling("unverifiable", one.doubt)
    return ruling
