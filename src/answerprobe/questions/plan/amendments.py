"""Amendment files: read one into the plan that it leads to, and write one from two plans."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Annotated, Any, Literal

import tomli_w
from pydantic import AfterValidator, BeforeValidator, Field, StrictInt

from answerprobe.calling.settings import Assistant, Collection, Connection
from answerprobe.errors import InputError
from answerprobe.inputs.mistakes import Mistakes, Model
from answerprobe.inputs.toml import read_toml
from answerprobe.questions.plan.assemble import MAX_SLOTS
from answerprobe.questions.plan.judge import JUDGE, Judge
from answerprobe.questions.plan.model import JUDGE_PART, Plan
from answerprobe.questions.plan.questionsets import Credits, Question, Writers, language_tag
from answerprobe.questions.plan.rules import assistant_mistakes, fact_mistakes
from answerprobe.questions.plan.typed import as_meant
from answerprobe.records import Record, Text, listed
from answerprobe.values.facts import Fact
from answerprobe.values.references import canonical_fact

_Parts = dict[str, dict[str, Any]]
_Language = Annotated[str, AfterValidator(language_tag)]
_List = Annotated[tuple[object, ...], BeforeValidator(listed)]
_Ids = Annotated[tuple[Text, ...], BeforeValidator(listed)]


class _Question(Question):
    language: _Language | None = None
    written: Writers | None = None
    checked: Credits | None = None


class _QuestionName(Record):
    id: Text
    language: _Language | None = None


def _named(value: object) -> object:
    return {"id": value} if isinstance(value, str) else value


class _Entries(Record):
    assistants: _List = ()
    facts: _List = ()
    questions: _List = ()


class _Withdrawals(Record):
    assistants: _Ids = ()
    facts: _Ids = ()
    questions: Annotated[
        tuple[Annotated[_QuestionName, BeforeValidator(_named)], ...], BeforeValidator(listed)
    ] = ()
    judge: bool = False
    contact: bool = False


class _File(Record):
    reason: Text
    repeats: Annotated[StrictInt, Field(ge=1, le=MAX_SLOTS)] | None = None
    contact: Text | None = None
    judge: Judge | None = None
    rules: Literal["current"] | None = None
    add: _Entries = _Entries()
    replace: _Entries = _Entries()
    withdraw: _Withdrawals = _Withdrawals()


@dataclass(frozen=True, kw_only=True)
class Proposal:
    """What an author wants the plan to become."""

    reason: str
    plan: Plan
    newer_rules: bool
    connections: dict[str, Connection]
    """For the assistants and the judge that an amendment file adds or replaces."""
    files: dict[str, bytes]


def read_amendment(path: Path, plan: Plan) -> Proposal:
    """Return `plan` as the file amends it, or raise an InputError that lists all mistakes."""
    try:
        content, data = read_toml(path)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    mistakes = Mistakes()
    for key in data.keys() & {"date", "answers_seen"}:
        mistakes.add(str(path), key, "is added when the amendment is archived; leave it out")
        del data[key]
    file = mistakes.parse(_File, data, str(path))
    draft = _Draft(plan, str(path), mistakes)
    if file:
        draft.apply(file)
    mistakes.raise_any(str(path))
    assert file is not None
    return Proposal(
        reason=file.reason,
        plan=checked_plan(draft.parts, str(path)),
        newer_rules=file.rules is not None,
        connections=draft.connections,
        files={path.name: content},
    )


def checked_plan(parts: Any, place: str) -> Plan:
    """Return the plan of an outline, unless its parts, each sound, do not fit together."""
    plan, mistakes = Plan.from_outline(parts), Mistakes()
    questions = list(plan.questions())
    if not plan.assistants or not questions:
        mistakes.add(place, None, "would leave the study without a question or an assistant")
    if len(plan.assistants) * len(questions) * plan.repeats > MAX_SLOTS:
        mistakes.add(place, None, f"would give more than the limit of {MAX_SLOTS:,} slots")
    if plan.judge and any(each.id == JUDGE for each in plan.assistants):
        mistakes.add(place, None, f'would leave an assistant with the judge\'s id, "{JUDGE}"')
    for language, question in questions:
        for asked in set(question.facts) - plan.fact_by_id.keys():
            lacks = f'asks for "{asked}", a fact that the amended plan would not have'
            mistakes.add(place, f"question {question.id} ({language})", lacks)
    for fact in plan.facts:
        for mistake in fact_mistakes(fact):
            mistakes.add(f"{place}: fact {fact.id}", *mistake)
    mistakes.raise_any(place)
    return plan


def amendment_file(before: Plan, proposal: Proposal, at: datetime, seen: int) -> bytes:
    """Return the dated file. Without its first two keys, it is an amendment file like any other."""
    old, new = before.outline(), proposal.plan.outline()
    file: dict[str, Any] = {"date": at, "answers_seen": seen, "reason": proposal.reason}
    file |= {key: value for key, value in new["study"].items() if value != old["study"].get(key)}
    file |= {"rules": "current"} if proposal.newer_rules else {}
    actions: dict[str, Any] = defaultdict(lambda: defaultdict(list))
    if old["study"].keys() - new["study"].keys():
        actions["withdraw"]["contact"] = True
    for part in {**old, **new}:
        table = part.split()[0] + "s"
        if part == "study" or old.get(part) == new.get(part):
            continue
        if part == JUDGE_PART:
            (file if part in new else actions["withdraw"])["judge"] = new.get(part, True)
        elif part in new:
            actions["replace" if part in old else "add"][table].append(new[part])
        else:
            name = {key: old[part][key] for key in ("id", "language") if key in old[part]}
            actions["withdraw"][table].append(name if table == "questions" else name["id"])
    return tomli_w.dumps(file | actions).encode()


class _Draft:
    """An outline in the course of being amended."""

    def __init__(self, plan: Plan, name: str, mistakes: Mistakes) -> None:
        self._plan, self._name, self._mistakes = plan, name, mistakes
        self.parts: _Parts = {part: dict(fields) for part, fields in plan.outline().items()}
        self.connections: dict[str, Connection] = {}

    def apply(self, file: _File) -> None:
        self._withdraw(file.withdraw)
        self.parts["study"] |= file.model_dump(include={"repeats", "contact"}, exclude_none=True)
        if file.judge:
            self._connect(f"{self._name}: judge", file.judge.as_assistant())
            self.parts[JUDGE_PART] = file.judge.conditions().payload()
        for action, entries in (("add", file.add), ("replace", file.replace)):
            for place, part, fields in self._entries(action, entries):
                if action == "add" and part in self.parts:
                    self._mistakes.add(place, "id", "is in the plan already; use [[replace...]]")
                elif action == "add" or self._has(place, part):
                    self.parts[part] = fields

    def _withdraw(self, withdrawals: _Withdrawals) -> None:
        parts = [f"assistant {id}" for id in withdrawals.assistants]
        parts += [f"fact {id}" for id in withdrawals.facts] + [JUDGE_PART] * withdrawals.judge
        for each in withdrawals.questions:  # an id alone stands for all of its languages
            languages = [each.language] if each.language else self._languages(each.id)
            parts += [f"question {each.id} ({tag})" for tag in languages] or [f"question {each.id}"]
        for part in parts:
            if self._has(f"{self._name}: withdraw", part):
                del self.parts[part]
        if withdrawals.contact:
            self.parts["study"].pop("contact", None)

    def _entries(self, action: str, entries: _Entries) -> Iterator[tuple[str, str, dict[str, Any]]]:
        for place, assistant in self._parsed(f"{action}.assistants", Assistant, entries.assistants):
            self._connect(place, assistant)
            yield place, f"assistant {assistant.id}", assistant.conditions().payload()
        for place, fact in self._parsed(f"{action}.facts", Fact, entries.facts):
            found = list(fact_mistakes(fact))
            for mistake in found:
                self._mistakes.add(place, *mistake)
            if not found:
                yield place, f"fact {fact.id}", canonical_fact(fact).payload()
        for place, question in self._parsed(f"{action}.questions", _Question, entries.questions):
            if fields := self._completed(place, question):
                yield place, f"question {question.id} ({fields['language']})", fields

    def _parsed(
        self, key: str, model: type[Model], rows: tuple[object, ...]
    ) -> Iterator[tuple[str, Model]]:
        for number, row in enumerate(rows, 1):
            place = f"{self._name}: {key} {number}"
            if entry := self._mistakes.parse(model, as_meant(row, fact=model is Fact), place):
                yield place, entry

    def _completed(self, place: str, question: _Question) -> dict[str, Any] | None:
        """A question may leave out its language and credits where only one set can be meant."""
        sets = [s for s in self._plan.questionsets if question.language in (None, s.language)]
        own = [each for each in sets if any(q.id == question.id for q in each.questions)]
        fields = question.payload()
        if len(own or sets) == 1:
            fields = (own or sets)[0].model_copy(update={"questions": None}).payload() | fields
        missing = [key for key in ("language", "written", "checked") if key not in fields]
        for key in missing:
            self._mistakes.add(place, key, "is missing, and no one question set tells it")
        return None if missing else fields

    def _connect(self, place: str, assistant: Assistant) -> None:
        for mistake in assistant_mistakes(assistant, None):
            self._mistakes.add(place, *mistake)
        self.connections[assistant.id] = assistant.connection(Collection())

    def _has(self, place: str, part: str) -> bool:
        if part not in self.parts:
            hint = self._mistakes.suggestion(part, self.parts)
            self._mistakes.add(place, None, f"the plan has no {part.removeprefix('the ')}{hint}")
        return part in self.parts

    def _languages(self, id: str) -> list[str]:
        return [language for language, question in self._plan.questions() if question.id == id]
