"""From all the values tied to one fact to the claims about it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from answerprobe.claims.kinds.base import Ruling
from answerprobe.claims.reading.replies import finds_nothing, opening_reply, said_unpublished
from answerprobe.claims.tying.doubts import OTHER_THING
from answerprobe.claims.tying.fit import Level
from answerprobe.claims.tying.qualifiers import word_count
from answerprobe.claims.tying.ties import Tie

EXPIRED = Ruling("unverifiable", "the fact did not hold on the answer's date")
_UNREAD = "the rules have no words for this language, so they cannot tell what it belongs to"
_FEW_WORDS = 2


def rule_on(ties: Sequence[Tie]) -> Iterator[tuple[Tie, Ruling]]:
    """Yield the ties that are claims about their fact. The others belong to something else."""
    ties = _in_earnest(ties)
    if not ties:
        return
    if ties[0].target.reference.kind.piecemeal:
        yield from ((one, _ruling(one)) for one in _parts(ties))
        return
    sure = [one for one in ties if not one.doubt and one.fit.level > Level.ASIDE]
    answers = [one for one in ties if one.right and _may_count(one, sure)]
    answers = answers or [max(ties, key=_standing)]
    yield from ((one, _ruling(one)) for one in answers)
    others = [one for one in ties if not one.right and one is not answers[0]]
    if others:
        plainest = min(answers, key=lambda one: len(one.qualifiers.all))
        yield from ((one, _ruling(one)) for one in others if _contradicts(one, plainest))


def _parts(ties: Sequence[Tie]) -> Iterator[Tie]:
    """Yield the parts of a week. Beside right ones, a wrong part must be said of the same thing."""
    ties = [one for one in ties if not one.stranger] or ties
    best = min(Level.PLAIN, max(one.fit.level for one in ties))
    ties = [one for one in ties if one.fit.level >= best]
    if all(one.right for one in ties):
        yield from ties
        return
    reply = opening_reply(ties[0].setting.answer)
    anchors = [one for one in ties if one.right] or ties[:1]
    shared = frozenset().union(*(one.qualifiers.all for one in anchors))
    for one in ties:
        # After `No,` the first statement need not be the answer.
        answers = one is ties[0] and one.target.asked and (reply is None or reply.value)
        strange = one.qualifiers.leading
        if one is not anchors[0]:
            strange = strange.union(one.qualifiers.heading) - shared
        doubtful = not (one.right or one.doubt or answers) and word_count(strange) >= 1
        yield replace(one, doubt=OTHER_THING) if doubtful else one


def _standing(one: Tie) -> tuple[bool, bool, bool, bool]:
    """Rank the values that may be the answer. Of equals, the first is."""
    fit = one.fit
    return not one.doubt, fit.level > Level.ASIDE, fit.specific, not one.qualifiers.own


def _may_count(right: Tie, sure: Sequence[Tie]) -> bool:
    """A matching value under another name is no answer when the fact has its own value."""
    if right.setting.kind == "address" and right.setting.mention.faint:
        # `At 26 Mill Lane, just off High Street` does not give High Street as the address.
        return all(one.right or one.setting.mention.faint for one in sure)
    first = all(right.setting.mention.start < one.setting.mention.start for one in sure)
    if first and right.target.reference.kind.several and not right.stranger:
        return True  # `The shop is on ...` may be said of the place itself.
    return not sure or not (right.stranger or right.fit.level == Level.ASIDE)


def _in_earnest(ties: Sequence[Tie]) -> list[Tie]:
    """Drop values that are mentioned in passing."""
    if not ties:
        return []
    answer = ties[0].setting.answer
    today = any(map(_is_of_today, ties))
    if today and ties[0].setting.kind != "date":
        ties = [o for o in ties if not o.setting.governed_by("was") or o.setting.before("now")]
    abstains = finds_nothing(answer) or bool(said_unpublished(answer))
    return [one for one in ties if not _in_passing(one, abstains)]


def _is_of_today(one: Tie) -> bool:
    """True for `it is now €9` and `since March it is €9`."""
    setting = one.setting
    since = setting.near("months") and (setting.near("since") or setting.near("since_after"))
    dated = since and not one.doubt and one.fit.level > Level.ASIDE
    return (setting.near("now") or dated) and not setting.near("was")


def _in_passing(one: Tie, abstains: bool) -> bool:
    setting, fit = one.setting, one.fit
    if setting.mention.faint and setting.kind in ("money", "url", "address"):
        # `Free` is said of maps and Wi-Fi too, and most links are citations.
        named = fit.specific or (one.right if setting.kind != "money" else _explains_reply(one))
        if one.qualifiers.own and not named and not (one.right and fit.level == Level.NAMED):
            return True
        if setting.kind == "url" and not one.right:
            return not setting.answer.is_about("url", *setting.own)
    if setting.kind in ("hours", "quantity", "number") and setting.before("advice"):
        return not one.right and not fit.specific
    return abstains and not _is_outright(one)


def _explains_reply(one: Tie) -> bool:
    """True for the `free` of `No, it is free to walk round`, where the price was asked for."""
    answer, mention = one.setting.answer, one.setting.mention
    reply = opening_reply(answer)
    if reply is None or not one.target.asked or one.fit.level == Level.ASIDE:
        return False
    first = one.setting.own.start <= reply.end + 1
    topics = answer.marks.within("topics", *one.setting.own)
    if not first or any(group == "amenity" for mark in topics for group, _ in mark.value):
        return False
    alone = not any(numeral.start >= mention.end for numeral in answer.numerals.values())
    plain = word_count(one.qualifiers.own) <= 1 and bool(answer.question.marks.all("free"))
    return one.right or (alone and (plain or one.fit.level == Level.NAMED))


def _is_outright(one: Tie) -> bool:
    """An answer that says it has no value gives one only in so many words."""
    setting, fit, kind = one.setting, one.fit, one.target.reference.kind
    answer = setting.answer
    if (
        one.stranger
        or fit.level == Level.ASIDE
        or (one.qualifiers.names("venues") and not one.right)
    ):
        return False
    if setting.before("advice") and not (one.right or fit.specific):
        return False
    if one.qualifiers.subjects.is_disowned(setting):
        return False
    if setting.before("other") and one.target.fact.published and not fit.specific:
        return False
    labelled = kind.self_evident and answer.is_about(setting.kind, *setting.own)
    if labelled and one.qualifiers.follows_subject:
        return True
    if fit.specific or not one.qualifiers.recent or (one.right and fit.level == Level.NAMED):
        return True
    if one.target.asked and not one.target.fact.published and setting.before("reports"):
        return True
    words = word_count(one.qualifiers.recent)
    if setting.near("hedges") or setting.near("roughly"):
        return words <= _FEW_WORDS or not one.target.fact.published
    # An English label's words would have been found. In other languages they cannot be.
    unnamed = answer.language.code == "en" and one.target.label.words and not kind.self_evident
    turned = answer.marks.within("but", setting.sentence.start, setting.mention.start)
    return not unnamed and words <= (1 if kind.self_evident else _FEW_WORDS * bool(turned))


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
        return guessing and (alternative or sentence.listed) and not one.qualifiers.own
    if one.qualifiers.all - other.qualifiers.all:
        return False
    turn = (one.setting.mention.end, other.setting.mention.start)
    if other.right and guessing and same_sentence and answer.marks.within("but", *turn):
        return False  # `Some say 1892, but it was 1894.`
    if other.right and answer.marks.within("sums", sentence.start, one.setting.mention.start):
        return False
    if alternative or guessing:
        return True
    if other.right and one.setting.kind == "date" and not one.fit.specific:
        return False  # A history has many years, and few verbs for them are in a list.
    if same_sentence and one.setting.mention.start > other.setting.mention.start:
        return False  # `€14 and €6`, each for something that was named before
    return one.fit.specific >= other.fit.specific and (
        not same_sentence or bool(other.qualifiers.own)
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
