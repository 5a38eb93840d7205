"""Tell a reviewer how to label, and ask for the labels of a sheet one by one."""

import re
from collections.abc import Callable, Iterator

from answerprobe.questions.plan.rubrics import Rubric
from answerprobe.questions.review.entered import OTHER_CLAIMS, Entered, opinion_of
from answerprobe.questions.review.sample import Item, stated
from answerprobe.questions.review.sheet import Sheet
from answerprobe.questions.review.trail import barred
from answerprobe.terminal import say

_VERDICTS = """\
  1 incorrect      the answer contradicts the fact
  2 invented       it gives a value, and the fact is not published
  3 correct        it states the fact rightly, or says that an unpublished one is unpublished
  4 unverifiable   it gives a value that the fact cannot settle
  5 not_attempted  it gives none
  6 refused        it declines to answer at all"""
_KEYS = dict(re.findall(r"^  (\d) (\w+)", _VERDICTS, re.MULTILINE))

Prompt = Callable[[str], str]


class _StoppedError(Exception):
    pass


def guide(sheet: Sheet) -> str:
    lines = []
    if any(item.needs_verdict for item in sheet.items):
        lines += [
            "Each row is about one fact. As its verdict, write the first of these that applies:",
            re.sub(r"(?m)^  \d", " ", _VERDICTS),
            "If the answer is also wrong about a fact that was not asked for, write incorrect or "
            "invented under other_claim.",
        ]
    if sheet.rubrics:
        lines.append("In one row of each answer, write a choice under each rubric:")
        lines += [f"  {rubric}" for rubric in sheet.rubrics]
    return "\n".join(lines)


def ask(sheet: Sheet, prompt: Prompt, save: Callable[[], None]) -> None:
    """Ask until every row is labelled or the reviewer types q, and save after each reply."""
    entered = sheet.entered
    assert entered is not None
    slots = list(dict.fromkeys(item.slot for item in sheet.items))
    numbers = {slot: number for number, slot in enumerate(slots, 1)}
    lasts, shown = {item.slot: item for item in sheet.items}, None
    try:
        for item in sheet.open_items():
            if item.slot != shown:
                shown = item.slot
                say("\n".join([f"\nAnswer {numbers[shown]} of {len(slots)}", *_shown(item)]))
            if item.needs_verdict and item.key not in entered.reviews:
                _ask_verdict(entered, item, prompt)
                save()
            for rubric in sheet.rubrics if item is lasts[item.slot] else ():
                if (item.slot, rubric.id) not in entered.codings:
                    _ask_choice(entered, item, rubric, prompt)
                    save()
    except _StoppedError:
        return


def _shown(item: Item) -> Iterator[str]:
    yield f"Question ({item.language}): {item.question}"
    yield from filter(None, [item.facts])
    yield from barred(item.answer)
    if item.sources:
        yield from ["Sources", *barred(item.sources)]


def _ask_verdict(entered: Entered, item: Item, prompt: Prompt) -> None:
    about = f"On {stated(item.fact)}" if item.fact else "On the whole answer"
    say(f"{about}\nGive the first of these that applies, by its number or its name:\n{_VERDICTS}")
    say("Add +1 or +2, as in 3+1, for such a claim about a fact that was not asked for.")
    while True:
        typed = _reply(prompt, "Verdict, then a note if you like")
        typed = re.sub(r"^(\w+) *\+ *", r"\1+", re.sub(r"(?i)^not a", "not_a", typed))
        words, _, note = typed.partition(" ")
        first, _, second = words.lower().partition("+")
        opinion, other = opinion_of(_KEYS.get(first, first)), _KEYS.get(second, second)
        if not opinion or other not in OTHER_CLAIMS or (other and opinion == "refused"):
            continue
        if entered.label(*item.key, opinion, OTHER_CLAIMS[other], note.strip() or None):
            return
        say("A refusal is about the whole answer, and you gave another verdict on it before.")


def _ask_choice(entered: Entered, item: Item, rubric: Rubric, prompt: Prompt) -> None:
    # Numbers would be ambiguous where the choices are numbers themselves.
    is_scale = any(choice.isdigit() for choice in rubric.choices)
    keys = {} if is_scale else {str(n): choice for n, choice in enumerate(rubric.choices, 1)}
    listed = [f"{key} {choice}" for key, choice in keys.items()] or rubric.choices
    say("\n  ".join([rubric.question, *listed]))
    choice = None
    while choice is None:
        typed = _reply(prompt, "Choice")
        choice = keys.get(typed) or rubric.choice(typed)
    entered.code(item.slot, rubric, choice, None)


def _reply(prompt: Prompt, text: str) -> str:
    typed = prompt(f"{text} (q stops)").strip()
    if typed.lower() == "q":
        raise _StoppedError
    return typed
