"""A function of the study's own as a scorer."""

import ast
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import redirect_stdout
from functools import lru_cache
from types import ModuleType
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, TypeAdapter, ValidationError

from answerprobe.questions.claims import Assessment, Claim
from answerprobe.questions.scorers.base import BareResult, Case, Resources, Scorer, ScorerError
from answerprobe.questions.scorers.stated import (
    StatedClaim,
    assess_results,
    bare_claim,
    placed_claims,
)
from answerprobe.records import Text
from answerprobe.terminal import one_line

_BY = "python"
_SHORTEST_SECRET = 8
_RETURNED: TypeAdapter[BareResult | list[StatedClaim]] = TypeAdapter(BareResult | list[StatedClaim])


def _function_name(name: str) -> str:
    file, _, function = name.rpartition(":")
    if not (file.endswith(".py") and function.isidentifier()):
        raise ValueError('must name a file and a function in it, as "grade.py:grade"')
    return name


class PythonScorer(Scorer):
    IS_REPEATABLE = False

    use: Literal["python"] = "python"
    function: Annotated[Text, AfterValidator(_function_name)]

    def score(self, case: Case, resources: Resources) -> Assessment | None:
        module = _module(self.file(), resources.file(self.file(), self.file_hash))
        grade, results = getattr(module, self._name), {}
        claims: dict[Claim, None] | None = None
        for own in [case.about(fact) for fact in case.asked] or [case]:
            returned = _called(grade, own)
            if isinstance(returned, list):
                found = _claims(returned, own)
                claims = (claims or {}) | dict.fromkeys(found)
                returned = None if {each.fact for each in found} & {*own.asked} else "not_attempted"
            if returned and own.asked:
                results[own.asked[0]] = returned
            elif returned == "refused":
                return Assessment(refused=True)
        return assess_results(case, results, _BY, claims) if results or claims else None

    def describe(self) -> str:
        return f"the study's function {self.function}"

    def file(self) -> str:
        return self.function.rpartition(":")[0]

    def file_mistakes(self, text: str) -> Iterator[str]:
        """The file is only parsed here, since no command but one that scores may run it."""
        try:
            body = ast.parse(text).body
        except (SyntaxError, ValueError) as error:
            yield f"is not valid Python: {error}"
            return
        if not any(isinstance(each, ast.FunctionDef) and each.name == self._name for each in body):
            yield f"has no `def {self._name}(case)`"

    @property
    def _name(self) -> str:
        return self.function.rpartition(":")[2]


@lru_cache(maxsize=8)
def _module(name: str, source: str) -> ModuleType:
    module = sys.modules[f"answerprobe scorer {name}"] = ModuleType(f"answerprobe scorer {name}")
    _run(exec, compile(source, name, "exec"), vars(module))
    return module


def _called(grade: Callable[[Case], Any], case: Case) -> BareResult | list[StatedClaim] | None:
    if (returned := _run(lambda: _plain(grade(case)))) is None:
        return None
    try:
        return _RETURNED.validate_python(returned)
    except ValidationError:
        raise ScorerError(
            f"it returned {_publishable(repr(returned))}, and not None, a result, or claims that "
            "each have a quote and a verdict"
        ) from None


def _plain(returned: Any) -> Any:
    if isinstance(returned, dict | BaseModel):
        returned = [returned]
    if not isinstance(returned, list | tuple | Iterator):
        return returned
    return [each.model_dump() if isinstance(each, BaseModel) else each for each in returned]


def _claims(stated: list[StatedClaim], case: Case) -> list[Claim]:
    """A claim that an earlier scorer gave as a bare result has no quote, and may be handed on."""
    facts = {fact.id: fact for fact in case.facts}
    bare = [each for each in stated if not each.quote and each.fact in facts]
    claims = placed_claims((each for each in stated if each not in bare), case, _BY)
    for each in bare:
        if each.verdict != "not_attempted":
            claims.append(bare_claim(each.verdict, facts[each.fact or ""], _BY))
    return claims


def _run(function: Callable[..., Any], *arguments: Any) -> Any:
    try:
        with redirect_stdout(sys.stderr):  # stdout is the report's
            return function(*arguments)
    except SystemExit as exit:
        raise ScorerError(f"it called exit({_publishable(repr(exit.code))})") from None
    except Exception as error:
        raise ScorerError(_publishable(f"{type(error).__name__}: {error}")) from None


def _publishable(text: str) -> str:
    """A reason is archived, and a function's error can quote a key that it read."""
    for name, value in sorted(os.environ.items(), key=lambda each: -len(each[1])):
        if len(value) >= _SHORTEST_SECRET:
            text = text.replace(value, f"${name}")
    return one_line(text, 200)
