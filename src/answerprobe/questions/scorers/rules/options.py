"""Questions that offer lettered options: `A) Elbe B) Weser`."""

from itertools import pairwise

from answerprobe.questions.scorers.rules.attribution.working import is_called_the_answer
from answerprobe.questions.scorers.rules.text.statements import Statements
from answerprobe.questions.scorers.rules.text.terms import Decision
from answerprobe.values.text.answer import Answer
from answerprobe.values.text.tokens import split


def decide_option(said: Statements) -> Decision | None:
    """Compare the option that the answer picks, by its letter or its words, with the fact's."""
    text, fact = said.text, said.topic.fact
    options = _options(text.question) if said.topic.asked and fact.kind == "text" else {}
    values = [_bare(split(value)) for value in (fact.value or "", *fact.accept)] if options else []
    right = {letter for letter, words in options.items() if [letter] in values or words in values}
    if not right:
        return None
    named = [(at, at + len(w), key) for key, w in options.items() for at in text.occurrences(w)]
    lettered = [(at, at + 1, key) for key in options for at in text.positions.get(key, ())]
    picks = sorted([*named, *(pick for pick in lettered if _is_letter(text, pick[0]))])
    picks = [pick for pick in picks[:50] if said.stances.on(*pick[:2]) == "stated"]
    if not picks:
        return None
    called = [pick for pick in picks if is_called_the_answer(text, pick[0])]
    start, end, letter = called[0] if called else picks[0]
    # Without `the answer is`, an answer that goes through the options has picked none.
    opening = {key for at, _, key in picks if text.layout.index(at) == text.layout.index(start)}
    if not called and (len(opening) > 1 or text.layout.sentence(start).listed):
        return Decision(start, end, "unverifiable", "it names several options")
    if letter in right:
        return Decision(start, end, "correct", "it picks the registered option")
    return Decision(start, end, "incorrect", "it picks another option")


def _options(question: Answer) -> dict[str, list[str]]:
    starts: list[int] = []
    for letter in "abcdefghij":
        places = (at for at in question.positions.get(letter, ()) if at > max(starts, default=0))
        start = next((at for at in places if question.word(at + 1) in (")", ".", ":")), None)
        if start is None:
            break
        starts.append(start)
    spans = pairwise([*starts, len(question)] if len(starts) > 1 else [])
    return {question.words[at]: _bare(question.words[at + 2 : end]) for at, end in spans}


def _bare(words: list[str]) -> list[str]:
    """Return an option's first line, without the signs at its ends."""
    line = words[: words.index("\n")] if "\n" in words else words
    kept = [at for at, word in enumerate(line) if word.isalnum()]
    return line[kept[0] : kept[-1] + 1] if kept else []


def _is_letter(text: Answer, at: int) -> bool:
    """Tell the option `A` from the article."""
    article = text.words[at] in text.language.words.common and text.is_content(at + 1)
    return (text.capitalized(at) or text.word(at + 1) == ")") and not article
