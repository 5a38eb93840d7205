"""A model as a scorer: what it is told, and how its reply is read."""

import json
import re
from collections.abc import Iterator
from functools import cache, partial
from importlib.resources import files
from typing import Annotated, Literal, Self, get_args

from pydantic import BaseModel, Field, ValidationError, model_validator

from answerprobe.archive.chain import digest
from answerprobe.providers.conditions import (
    Conditions,
    Effort,
    MaxTokens,
    ShapedConditions,
    Temperature,
)
from answerprobe.questions.claims import Assessment
from answerprobe.questions.scorers.base import (
    BareResult,
    Case,
    ReplyNeeded,
    Resources,
    Scorer,
    ScorerError,
)
from answerprobe.questions.scorers.stated import StatedClaim, assess_results, placed_claims
from answerprobe.records import Record, Text
from answerprobe.terminal import one_line
from answerprobe.values.facts import Fact, Verdict

VERSION = "2"
"""Registered with the plan. It rises when the prompt, or the use made of a reply, changes."""
JUDGE = "judge"

_TOLD = {"id", "subject", "label", "kind", "value", "published", "accept", "tolerance"}
_PLACEHOLDER = re.compile(r"\{(question|answer|reference)\}")
_AROUND_A_KEY = " \t\r\n*_`\"'()[].:"
_CLAIM = {
    "quote": {"type": "string"},
    "fact": {"type": ["string", "null"]},
    "value": {"type": "string"},
    "reason": {"type": "string"},
    "verdict": {"type": "string", "enum": list(get_args(Verdict))},
}


def closed_object(properties: dict[str, object]) -> dict[str, object]:
    closed = {"required": list(properties), "additionalProperties": False}
    return {"type": "object", "properties": properties, **closed}


_SCHEMA = closed_object(
    {
        "refused": {"type": "boolean"},
        "claims": {"type": "array", "items": closed_object(dict(_CLAIM))},
    }
)


class _Reply(BaseModel):
    claims: list[StatedClaim]
    refused: bool | None = None


class JudgeConditions(Record):
    """How a judge is asked."""

    model: Text
    effort: Effort | None = None
    temperature: Temperature | None = None
    max_tokens: MaxTokens | None = None


class Judge(JudgeConditions, Scorer):
    use: Literal["judge"] = "judge"
    prompt: Text | None = None
    """The study's own prompt file, which is asked about one fact at a time."""
    replies: Annotated[dict[Text, BareResult], Field(min_length=1)] | None = None
    """What each reply to that prompt means."""
    json_schema: bool | None = None
    """False for a server that rejects one."""

    @model_validator(mode="after")
    def _prompt_with_replies(self) -> Self:
        if (self.prompt is None) != (self.replies is None):
            raise ValueError('needs prompt and replies together, as replies = { A = "correct" }')
        return self

    def conditions(self) -> JudgeConditions:
        return JudgeConditions(**self.model_dump(include=set(JudgeConditions.model_fields)))

    def request_name(self) -> str:
        """Replies hold for the same model and prompt file, whatever else changes."""
        return digest([self.conditions().payload(), self.file_hash])[-12:]

    def score(self, case: Case, resources: Resources) -> Assessment | None:
        if self.prompt is None:
            return self._by_claims(case, resources)
        results = {fact: self._by_key(case.about(fact), resources) for fact in case.asked}
        return assess_results(case, results, JUDGE) if results else None

    def describe(self) -> str:
        own = f" with the study's prompt {self.prompt}" if self.prompt else ""
        return f"the judge {self.model}{own}"

    def file(self) -> str | None:
        return self.prompt

    def file_mistakes(self, text: str) -> Iterator[str]:
        if "{answer}" not in text:
            yield "has no {answer}, so the judge would not see the answer"

    def callee(self, id: str) -> Conditions:
        conditions = {"id": id, "search": False, **dict(self.conditions())}
        if self.prompt:
            return Conditions(**conditions)
        schema = None if self.json_schema is False else _SCHEMA
        return ShapedConditions(**conditions, system=_instructions(), reply_schema=schema)

    def messages(self, case: Case, resources: Resources) -> list[str]:
        if self.prompt is None:
            return [_brief(case)]
        return [self._filled(case.about(fact), resources) for fact in case.asked]

    def _by_claims(self, case: Case, resources: Resources) -> Assessment:
        # Which facts are still open depends on the rules, and a reply covers only those.
        about = " ".join([self.request_name(), *(case.asked if self.decides else ())])
        needed = partial(ReplyNeeded, about, partial(_brief, case))
        if (text := resources.reply(about)) is None:
            raise needed()
        try:
            # Words or a code fence around the JSON do no harm.
            reply = _Reply.model_validate_json(text[text.find("{") : text.rfind("}") + 1])
            claims = placed_claims(reply.claims, case, JUDGE)
        except ValidationError:
            raise needed("its reply is not the JSON that was asked for") from None
        except ScorerError as error:
            raise needed(str(error)) from None
        spoken_of = {claim.fact for claim in claims}
        refused = case.refused if reply.refused is None else reply.refused
        if refused and not spoken_of - {None}:
            return Assessment(refused=True)
        return case.assess(claims, [fact for fact in case.asked if fact not in spoken_of])

    def _by_key(self, case: Case, resources: Resources) -> BareResult:
        about, keys = f"{self.request_name()} {case.asked[0]}", self.replies or {}
        needed = partial(ReplyNeeded, about, partial(self._filled, case, resources))
        if (text := resources.reply(about)) is None:
            raise needed()
        if text.strip() in keys:
            return keys[text.strip()]
        meant = {keys[key] for key in keys if _bare(key) == _bare(text)}
        if len(meant) != 1:
            raise needed(f'its reply "{one_line(text, 60)}" is not one of {", ".join(keys)}')
        return meant.pop()

    def _filled(self, case: Case, resources: Resources) -> str:
        assert self.prompt is not None
        reference = _reference(case.facts[0], labelled=len(case.asks) > 1)
        fields = {"question": case.question, "answer": case.answer, "reference": reference}
        # In one pass, so that a placeholder inside an answer stays text.
        template = resources.file(self.prompt, self.file_hash)
        return _PLACEHOLDER.sub(lambda found: fields[found[1]], template)


@cache
def _instructions() -> str:
    return files(__package__).joinpath("judge_prompt.txt").read_text("utf-8")


def _brief(case: Case) -> str:
    """It names no assistant and no earlier verdict, and JSON keeps the answer in its place."""
    facts = [
        fact.model_dump(mode="json", include=_TOLD, exclude_defaults=True)
        | {"asked": fact.id in case.asked}
        for fact in case.facts
    ]
    told = {"language": case.language, "question": case.question, "facts": facts}
    return json.dumps(told | {"answer": case.answer}, ensure_ascii=False)


def _reference(fact: Fact, *, labelled: bool) -> str:
    return f"{fact.subject}, {fact.label}: {fact.stated()}" if labelled else fact.stated()


def _bare(reply: str) -> str:
    return reply.strip(_AROUND_A_KEY).casefold()
