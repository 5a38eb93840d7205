"""Whether the writer asserts a value, and asserts it of today."""

from datetime import date

from answerprobe.claims.reading.answer import Answer
from answerprobe.claims.reading.tokens import is_dense, is_digits
from answerprobe.claims.tying.setting import Setting

_DENIAL_REACH = 6
_YEARS = frozenset(map(str, range(1990, 2100)))


def is_asserted(setting: Setting) -> bool:
    """False for a value that is denied, asked about, supposed or part of a list of sources."""
    answer, sentence = setting.answer, setting.sentence
    # In `it is €12, shall I book?` only the offer is a question.
    offered = answer.marks.within("offers", setting.own.end, sentence.end)
    if answer.word(sentence.end - 1) == "?" and not (offered or setting.near("hedges")):
        return False
    if setting.governed_by("whether") or setting.after("whether_after"):
        return False
    if setting.governed_by("not_found") and not setting.near("hedges"):
        return False
    if answer.marks.at("whether_opening", sentence.start) and setting.own.start == sentence.start:
        return not answer.marks.within("not_found", sentence.start, sentence.end)
    return not any(test(setting) for test in (is_denied, _is_withdrawn, _is_corrected, _is_cited))


def _is_corrected(setting: Setting) -> bool:
    """True for the 120 of `it is often listed as 120 m, but is really 135 m`."""
    answer, end = setting.answer, setting.sentence.end
    if not (setting.before("hearsay") or setting.before("disagreement")):
        return False
    corrections = answer.marks.within("corrects", setting.own.end, end)
    return any(any(map(is_digits, answer.words[mark.end : end])) for mark in corrections)


def _is_withdrawn(setting: Setting) -> bool:
    """True for `the number 555 0100, which some sites show, is out of date`."""
    answer, end = setting.answer, setting.own.end
    if not answer.marks.all("withdrawn"):
        return False
    for mark in setting.after("withdrawn"):
        # In `it is €12 and older prices no longer apply` they are said of something else.
        if not answer.marks.within("and", setting.mention.end, mark.start):
            return True
    turn = end + (answer.word(end) in (",", ";"))
    pronoun = answer.marks.at("it", answer.marks.past("but", turn))
    taken_back = pronoun and answer.marks.within("withdrawn", pronoun.end, pronoun.end + 2)
    if taken_back and turn < setting.sentence.end:
        return True
    apposed = setting.own == (setting.mention.start, setting.mention.end)
    if apposed and answer.word(end) in (",", ")") and answer.marks.at("withdrawn", end + 1):
        return True
    if answer.word(end) not in (",", "(") or answer.language.verb_last:
        return False
    remark = answer.layout.clause(end + 1, end + 2)
    valued = any(at in answer.numerals for at in range(*remark))
    return not valued and answer.marks.at("withdrawn", remark.end + 1) is not None


def _is_cited(setting: Setting) -> bool:
    marks = setting.answer.marks
    for start in (setting.sentence.start, *(span.start for span in setting.sentence.headings)):
        start += setting.answer.word(start) == "#"
        if (mark := marks.at("sources", start)) and setting.answer.word(mark.end) in (":", "\n"):
            return True
    cited = marks.ending("according_to", setting.mention.start)
    sourced = marks.ending("sources", setting.mention.start - 1)
    return setting.kind == "url" and bool(cited or sourced)


def is_denied(setting: Setting) -> bool:
    answer, mention = setting.answer, setting.mention
    # Where the verb comes last, a denial before a value is about the one before it.
    denials = () if answer.language.verb_last else setting.before("negation")
    for mark in (*denials, *setting.before("instead")):
        near = mention.start - mark.end <= _DENIAL_REACH
        if near and _only_links(answer, mark.end, mention.start):
            return True
    following = answer.marks.within("denied_after", mention.end, mention.end + _DENIAL_REACH // 2)
    last = answer.layout.clause(mention.start, mention.end).end
    return any(m.start < last and _only_links(answer, mention.end, m.start) for m in following)


def _only_links(answer: Answer, start: int, end: int) -> bool:
    """Whether only words such as `cost` or `located at` stand between a denial and a value."""
    at = start
    while at < end:
        turns = any(answer.marks.at(tag, at) for tag in ("until", "only", "or", "and"))
        if turns or answer.words[at] in (":", "-") or is_digits(answer.words[at]):
            return False
        known = max(answer.marks.past(tag, at) for tag in ("about", "plain_words", "topics", "now"))
        if known == at and answer.is_content(at):
            return False
        at = max(known, at + 1)
    return True


def is_of_another_time(setting: Setting, on: date | None) -> bool:
    """True for last year's value and for next year's."""
    marks, mention = setting.answer.marks, setting.mention
    if _is_changed_from(setting):
        return True
    if not (marks.all("past") or marks.all("future") or _has_years(setting.answer)):
        return False
    for scope in setting.scopes:
        if scope is setting.aside and marks.within("advice", *scope):
            continue  # `but check before` dates nothing
        limit = mention.start if scope is setting.own else scope.end
        today = [mark.start for mark in marks.within("now", scope.start, limit)]
        for mark in (*marks.within("past", *scope), *marks.within("future", *scope)):
            compared = any(marks.ending(tag, mark.start) for tag in ("since", "instead"))
            if not compared and not any(mark.start < at for at in today):
                return True
        year = _year_in(setting, *scope)
        if year and on and year[0] > on.year and not year[2]:
            return True
        if year and year[2] and (on is None or year[0] < on.year):
            return True
        if today or (year and year[1]):
            return False
    return False


def _is_changed_from(setting: Setting) -> bool:
    """True for the €10 of `it rose from €10 to €12` and `it rose to €12 from €10`."""
    marks, mention, sentence = setting.answer.marks, setting.mention, setting.sentence
    if not marks.within("changed", sentence.start, sentence.end):
        return False
    since = marks.at("from_after", mention.end)
    if since and marks.at("changed", since.end):
        return True
    if not setting.paired:
        source = marks.ending("from", mention.start)
        return source is not None and marks.ending("changed", source.start) is not None
    following = any(marks.at(tag, mention.end) for tag in ("to", "from_after"))
    following |= marks.ending("from_after", mention.end) is not None  # 120 liradan
    # In `de 6 € à 7 € à la rentrée` the last `à` leads to no value.
    following &= any(at in setting.answer.numerals for at in range(mention.end, sentence.end))
    if verb := marks.at("changed", mention.end):  # 50元涨到70元
        following |= bool(marks.within("to", verb.start, verb.end + 1))
    return following or any(marks.ending(tag, mention.start) for tag in ("from", "changed_from"))


def is_dated(setting: Setting, on: date | None) -> bool:
    """Whether the value is given for a year that need not be this one."""
    for scope in setting.scopes:
        if year := _year_in(setting, *scope):
            return not year[1] and (year[0] != on.year if on else setting.near("was"))
    return False


def _has_years(answer: Answer) -> bool:
    return not answer.positions.keys().isdisjoint(_YEARS)


def _year_in(setting: Setting, start: int, end: int) -> tuple[int, bool, bool] | None:
    """Return a year in the tokens, and whether the value holds since then or until then."""
    answer = setting.answer
    if _YEARS.isdisjoint(answer.words[start:end]):
        return None
    for at in range(start, end):
        if answer.words[at] not in _YEARS or setting.mention.start <= at < setting.mention.end:
            continue
        if answer.marks.at("currencies", at + 1) or answer.marks.ending("currencies", at):
            continue
        dense = is_dense(answer.word(at + 1))
        before, after = (max(start, at - 4), at), (at, min(end, at + 8 if dense else at + 4))
        since = answer.marks.within("since", *before) or answer.marks.within("since_after", *after)
        until = answer.marks.within("ended", *before) or answer.marks.within("until_after", *after)
        if not is_digits(answer.word(at + 1)):
            return int(answer.words[at]), bool(since) and not until, bool(until)
    return None


def is_difference(setting: Setting) -> bool:
    """True for `€2 cheaper` and `a surcharge of €2`."""
    answer, mention = setting.answer, setting.mention
    if answer.marks.at("difference_after", mention.end):
        return True
    return any(_only_links(answer, m.end, mention.start) for m in setting.before("difference"))
