"""The comparisons that a study is about. Each is a pair of names of sides."""

from collections.abc import Iterator
from typing import Annotated

from pydantic import BeforeValidator

from answerprobe.questions.plan.model import Plan
from answerprobe.records import Text


def _pairs(typed: object) -> object:
    is_one = isinstance(typed, list | tuple) and any(isinstance(each, str) for each in typed)
    return [typed] if is_one else typed


Primary = Annotated[tuple[tuple[Text, ...], ...], BeforeValidator(_pairs)]


def side_name(assistant: str, language: str | None) -> str:
    return f"{assistant}/{language}" if language else assistant


def primary_mistakes(plan: Plan) -> Iterator[str]:
    languages = sorted({language for language, each in plan.questions() if each.facts})
    sides = {
        side_name(each.id, language): (each.id, language)
        for each in plan.assistants
        for language in (None, *languages)
    }
    seen = []
    for pair in plan.primary or ():
        shown = " against ".join(pair)
        if not languages:
            yield f"{shown}: no question asks for a fact, so nothing is compared"
        elif len(pair) != 2 or pair[0] == pair[1]:
            yield f'{shown}: a comparison has two sides, as in primary = [["first", "second"]]'
        elif unknown := [name for name in pair if name not in sides]:
            yield f'"{unknown[0]}" is no side of this study; there are {", ".join(sides)}'
        elif not _are_comparable(*map(sides.__getitem__, pair)):
            yield f"{shown}: compare two assistants, or one assistant in two languages"
        elif set(pair) in seen:
            yield f"{shown} stands twice"
        seen.append(set(pair))


def _are_comparable(first: tuple[str, str | None], second: tuple[str, str | None]) -> bool:
    if first[1] and second[1]:
        return first[0] == second[0]
    return not (first[1] or second[1])
