"""Ask the study's judge whether a page supports a statement, and read its reply."""

import json
import re
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Annotated, Literal, NamedTuple, get_args

from pydantic import BaseModel, BeforeValidator, ValidationError

from answerprobe.archive import digest
from answerprobe.providers.conditions import ShapedConditions
from answerprobe.questions.plan.model import Plan
from answerprobe.questions.scorers.judge import Judge, closed_object
from answerprobe.questions.sources import VERSION
from answerprobe.questions.sources.passages import LONGEST_PAGE, quoted, selection
from answerprobe.questions.state.pages import ABOUT_PAGE, Support
from answerprobe.records import listed
from answerprobe.terminal import one_line

_Verdict = Literal["supported", "contradicted", "not_stated", "unreadable"]
_SCHEMA = closed_object(
    {
        "passages": {"type": "array", "items": {"type": "string"}},
        "reason": {"type": "string"},
        "verdict": {"type": "string", "enum": list(get_args(_Verdict))},
    }
)
_MOST_PASSAGES = 5
_ELLIPSIS = re.compile(r"\[?(?:\.\.\.|…)\]?")


class _Reply(BaseModel):
    verdict: Annotated[_Verdict, BeforeValidator(lambda word: "_".join(str(word).lower().split()))]
    passages: Annotated[list[str], BeforeValidator(listed)] = []
    reason: str | None = None


class Judgment(NamedTuple):
    support: Support
    reason: str
    passages: tuple[str, ...] = ()
    is_faulty: bool = False
    """The reply could not be used."""


@dataclass(frozen=True)
class SupportJudge:
    name: str
    judge: Judge

    @classmethod
    def of(cls, plan: Plan) -> "SupportJudge | None":
        """Return the plan's first judge. Its own prompt, if it has one, is for answers only."""
        found = (cls(name, each) for name, each in plan.chain.items() if isinstance(each, Judge))
        return next(found, None)

    def callee(self) -> ShapedConditions:
        conditions = dict(self.judge.conditions())
        if self.judge.prompt:
            conditions["max_tokens"] = None  # it was set for a reply of one letter
        schema = None if self.judge.json_schema is False else _SCHEMA
        return ShapedConditions(
            id=self.name, search=False, **conditions, system=_instructions(), reply_schema=schema
        )

    def request_name(self, statement: str, before: str, text_hash: str) -> str:
        grounds = [VERSION, self.judge.conditions().payload(), statement, before, text_hash]
        return ABOUT_PAGE + digest(grounds)[-16:]


def message(question: str, before: str, statement: str, text: str) -> str:
    """It names no assistant, address or reference fact, and JSON keeps the page in its place."""
    told = {"question": question, "before": before, "statement": statement}
    return json.dumps(told | {"page": selection(text, statement, question)}, ensure_ascii=False)


def judgment(reply: str, text: str) -> Judgment:
    try:
        read = _Reply.model_validate_json(reply[reply.find("{") : reply.rfind("}") + 1])
    except ValidationError:
        return Judgment("unknown", "the judge's reply is not the JSON that was asked for", (), True)
    reason = one_line(read.reason or "no reason was given", 400)
    if read.verdict == "unreadable":
        return Judgment("unknown", reason)
    quotes = [part for each in read.passages[:_MOST_PASSAGES] for part in _ELLIPSIS.split(each)]
    found = [quoted(each, text) for each in quotes if re.search(r"\w.*\w.*\w", each, re.DOTALL)]
    if not (found and all(found)):
        return Judgment(
            "unknown", "the judge quotes no passage, or one that the page lacks", (), True
        )
    if read.verdict == "not_stated" and len(text) > LONGEST_PAGE:
        return Judgment("unknown", "the page is long, and the parts that were read do not say it")
    passages = tuple(dict.fromkeys(filter(None, found)))
    return Judgment("supported" if read.verdict == "supported" else "unsupported", reason, passages)


@cache
def _instructions() -> str:
    return files(__package__).joinpath("support_prompt.txt").read_text("utf-8")
