"""Hints at what may make a question set worse. None is an error, and none proves a set good."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from datetime import date, timedelta

from babel import Locale
from rapidfuzz import fuzz, process

from answerprobe.questions.authoring.draft import Draft
from answerprobe.questions.scorers.rules.check import check_answer
from answerprobe.terminal import counted
from answerprobe.values.facts import Fact
from answerprobe.values.text.language import covers

_STALE_AFTER = timedelta(days=365)
_LASTING_KINDS = ("text", "date", "quantity")
_NEARLY_THE_SAME = 90
_MOST_COMPARED = 200
_CENTS = "currencies.cents"
_INFLECTED = {
    "money": ("currencies", "currencies are read only by sign, code or full name", "dollar*"),
    "hours": ("days", "weekdays are read only as a calendar names them", "monday*"),
}
_AMOUNT = re.compile(r"\d+(?:\.\d+)?")
# UTF-8 that was opened as a Windows code page, and letters that a code page could not hold.
_GARBLED = re.compile(r"Ã[\xa1-\xbfŸ]|â€|ã[ƒ‚]|(?<![/\w.])[^\W\d]+\?[a-z]")


def hints_on(draft: Draft, today: date) -> Iterator[str]:
    yield from _on_the_set(draft)
    yield from _duplicates(draft)
    language = draft.questionset.language
    for place, question in draft.questions.items():
        read = check_answer(question.text, [], language=language, language_file=draft.language_file)
        if other := read.other_language:
            yield f"{place}: seems to be in {language_name(other)}, not {language_name(language)}"
        if garbled := _GARBLED.search(question.text):
            yield f'{place}: "{garbled[0]}" looks garbled; was the file saved in another encoding?'
        for fact in filter(None, map(draft.facts.get, question.facts)):
            if value := _given_away(question.text, fact):
                yield f'{place}: gives away its answer, "{value}"'
    for fact in draft.facts.values():
        if reason := _staleness(fact, today):
            yield f"{draft.fact_places[fact.id]} ({fact.id}): {reason}"


def language_name(tag: str) -> str:
    return str(Locale("en").languages.get(tag.partition("-")[0], tag))


def _on_the_set(draft: Draft) -> Iterator[str]:
    questionset, name = draft.questionset, language_name(draft.questionset.language)
    if name != "English" and not any(each.native for each in questionset.written):
        yield (
            f"No writer is marked as a native speaker of {name}. "
            "A set should be phrased by locals, and never be a translation."
        )
    yield from () if covers(questionset.language) else _on_words(draft, name)
    if not draft.references and any(each.facts for each in questionset.questions):
        yield "No facts were found, so the ids in `facts` are unchecked. Give --references FILE."
    if unchecked := sum(fact.checked is None for fact in draft.facts.values()):
        yield f"No `checked` date on {counted(unchecked, 'fact')}; reports will say so."


def _on_words(draft: Draft, name: str) -> Iterator[str]:
    if draft.language_file is None:
        yield (
            f"The rules have no words for {name}, so they decide only what needs none, such as "
            "a matching value. Use a judge, or add the words: answerprobe questionset language "
            + draft.questionset.language
        )
        return
    if lacking := draft.language_file.lacking():
        yield (
            f"The language file has no {', '.join(lacking)}. Until it does, the rules seldom call "
            "a value wrong, and read no opening hours."
        )
    kinds = {fact.kind for fact in draft.facts.values()}
    for kind, (table, names, example) in _INFLECTED.items():
        if kind in kinds and not any(
            k.startswith(table) and k != _CENTS for k in draft.language_file.words
        ):
            yield (
                f"The language file has nothing under `{table}`, so {names}. "
                f"List their other forms there, with * for any ending, as in {example}."
            )


def _duplicates(draft: Draft) -> Iterator[str]:
    ids: dict[str, str] = {}
    by_facts: dict[frozenset[str], list[str]] = defaultdict(list)
    for place, question in draft.questions.items():
        words = " ".join(re.findall(r"[^\s?!.,¿¡。、]+", _folded(question.text)))
        # Questions of one pattern about different places are alike, and are no duplicates.
        rivals = by_facts[frozenset(question.facts)] if question.facts else []
        near = process.extractOne(words, rivals, scorer=fuzz.ratio, score_cutoff=_NEARLY_THE_SAME)
        if words in ids:
            yield f"{place}: is a duplicate of {ids[words]}"
        elif near:
            yield f"{place}: is nearly a duplicate of {ids[near[0]]}"
        ids.setdefault(words, question.id)
        if len(rivals) < _MOST_COMPARED:
            rivals.append(words)


def _given_away(question: str, fact: Fact) -> str | None:
    if fact.value is None or fact.kind == "yesno":
        return None
    for value in (fact.value, *fact.accept):
        pattern = re.escape(_folded(value))
        if fact.kind in ("number", "money", "quantity", "date") and (part := _AMOUNT.search(value)):
            whole, _, decimals = part[0].partition(".")
            decimals = decimals.rstrip("0")
            pattern = rf"(?<!\d[.,]){whole}" + (
                f"[.,]{decimals}0*" if decimals else r"(?![.,]\d*[1-9])"
            )
        # Scripts without spaces have no word boundaries, so only cased letters and digits count.
        if re.search(rf"(?<![\da-zà-ӿ]){pattern}(?![\da-zà-ӿ])", _folded(question)):
            return value
    return None


def _staleness(fact: Fact, today: date) -> str | None:
    if fact.valid_until and fact.valid_until < today:
        return f"is stale: it held until {fact.valid_until}, so no later answer is held against it"
    if fact.checked and fact.checked > today + timedelta(days=1):
        return f"was checked on {fact.checked}, which is in the future"
    if fact.checked and fact.kind not in _LASTING_KINDS and today - fact.checked > _STALE_AFTER:
        return f"may be stale: it was checked on {fact.checked}, and such values change"
    return None


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()
