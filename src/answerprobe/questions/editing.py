"""What an amendment file can change in a question study's plan."""

from collections.abc import Collection, Mapping
from typing import Annotated, Any

from pydantic import AfterValidator, Field, StrictInt

from answerprobe.calling import settings
from answerprobe.calling.models import misfits
from answerprobe.calling.settings import Assistant, assistant_mistakes
from answerprobe.inputs.mistakes import Mistakes
from answerprobe.lifecycle.amendment_files import PlanEditor
from answerprobe.lifecycle.plans import STUDY, Authorship, Outline
from answerprobe.questions.collect.callees import callees, settings_for
from answerprobe.questions.plan.assemble import MAX_SLOTS, Setup, ids_of_scorers
from answerprobe.questions.plan.languages import OwnLanguages
from answerprobe.questions.plan.model import JUDGE_PART, SITES_PART, Plan
from answerprobe.questions.plan.primary import Primary, primary_mistakes
from answerprobe.questions.plan.questionsets import Credits, Question, Writers, language_tag
from answerprobe.questions.plan.readings import FactReader, ambiguity, only
from answerprobe.questions.plan.rubrics import Rubric, rubric_mistakes
from answerprobe.questions.plan.rules import fact_mistakes, language_mistakes
from answerprobe.questions.plan.samples import Samples, code_of
from answerprobe.questions.plan.scoring import Scoring, ScoringTable, read_scoring
from answerprobe.questions.plan.sites import read_sites
from answerprobe.questions.state.study import QuestionState
from answerprobe.records import Record, Text
from answerprobe.values.entities import Entity
from answerprobe.values.entities.spellings import clashes

_Language = Annotated[str, AfterValidator(language_tag)]
_Part = tuple[str, dict[str, Any]]


class _Question(Question):
    language: _Language | None = None
    written: Writers | None = None
    checked: Credits | None = None


class _QuestionName(Record):
    id: Text
    language: _Language | None = None


class _Values(ScoringTable, Authorship):
    primary: Annotated[Primary, Field(min_length=1)] | None = None
    repeats: Annotated[StrictInt, Field(ge=1, le=MAX_SLOTS)] | None = None
    contact: Text | None = None
    sites: object = None
    language: _Language | None = None
    """The one that the file's facts are typed in. It is no part of the plan."""


class QuestionPlanEditor(PlanEditor[Plan]):
    def __init__(self, setup: Setup, study: QuestionState, place: str) -> None:
        super().__init__(study, place)
        self._setup, self._study = setup, study
        self._scoring: Scoring | None = None
        self._language: str | None = None
        self._assumed: set[str] = set()
        """The new facts that could be read only by the study's language."""

    def lists(self) -> Collection[str]:
        return "assistants", "entities", "facts", "languages", "questions", "rubrics", "samples"

    def entry(self, key: str, row: Any, place: str) -> _Part | None:
        read = {
            "assistants": self._assistant,
            "facts": self._fact,
            "questions": self._question,
            "entities": self._entity,
            "rubrics": self._rubric,
            "languages": self._language_file,
            "samples": self._samples,
        }
        return read[key](row, place)

    def set_values(self, values: dict[str, Any]) -> None:
        if typed := self.mistakes.parse(_Values, values, self.place):
            self._language = typed.language
            for mistake in language_mistakes(typed.language) if typed.language else ():
                self.mistakes.add(self.place, *mistake)
            own = {"repeats", "contact", "primary", *Authorship.model_fields}
            self.parts[STUDY] |= typed.model_dump(mode="json", include=own, exclude_none=True)
            if typed.judge is not None or typed.scorers is not None:
                self._set_scorers(typed)
            if typed.sites is not None:
                groups = read_sites(typed.sites, self.place, self.mistakes)
                self.parts[SITES_PART] = self.parts.get(SITES_PART, {}) | groups

    def parts_named(self, key: str, name: Any) -> list[str]:
        """A question's id alone stands for all of its languages."""
        if key == "entities":
            return [f"entity {str(name).strip()}"]
        if key not in ("questions", "samples"):
            return super().parts_named(key, name)
        typed = name if isinstance(name, dict) else {"id": name}
        if not (named := self.mistakes.parse(_QuestionName, typed, f"{self.place}: withdraw")):
            return []
        held = [tag for tag, each in self._study.plan.questions() if each.id == named.id]
        if key == "samples":
            held = [each.language for each in self._study.plan.samples or () if each.id == named.id]
        tags = [named.language] if named.language else held
        part = f"{key.removesuffix('s')} {named.id}"
        return [f"{part} ({tag})" for tag in tags] or [part]

    def name_of(self, fields: Mapping[str, Any]) -> Any:
        if "language" in fields:
            return {"id": fields["id"], "language": fields["language"]}
        return super().name_of(fields)

    def file_between(self, old: Outline, new: Outline) -> dict[str, Any]:
        file = super().file_between(old, new)
        for action in ("add", "replace", "withdraw"):
            if "entitys" in file.get(action, ()):  # the lifecycle's plural
                file[action]["entities"] = file[action].pop("entitys")
        return file

    def plan(self) -> Plan:
        plan = self.mistakes.parse(Plan, Plan.data_of(self.parts), self.place)
        if plan:
            self._note_misfits(plan)
            self._note_doubts(plan)
        self.mistakes.raise_any(self.place)
        assert plan is not None
        for model in self._scoring.models(plan) if self._scoring else ():
            self.connections[model.id] = model.connection(settings.Collection())
        settings_for(plan, self._setup, self._study, self.connections)  # raises if they are unsound
        return plan

    def _set_scorers(self, table: ScoringTable) -> None:
        self._scoring = read_scoring(
            table, self._setup.folder, f"{self.place}: ", None, self.mistakes
        )
        self.files |= self._scoring.files
        fields = self._scoring.plan_fields()
        self.parts.pop(JUDGE_PART, None)
        self.parts[STUDY].pop("scorers", None)
        if judge := fields.pop("judge", None):
            self.parts[JUDGE_PART] = judge
        self.parts[STUDY] |= fields

    def _note_misfits(self, plan: Plan) -> None:
        """Parts that are each sound may still not fit together."""
        place, mistakes = self.place, self.mistakes
        questions = list(plan.questions())
        if not plan.assistants or not questions:
            mistakes.add(place, None, "would leave the study without a question or an assistant")
        if len(plan.assistants) * len(questions) * plan.repeats > MAX_SLOTS:
            mistakes.add(place, None, f"would give more than the limit of {MAX_SLOTS:,} slots")
        for model in (each for each in callees(plan) if each not in callees(self._study.plan)):
            for mistake in misfits(model):
                mistakes.add(f"{place}: assistant {model.id}", *mistake)
        if plan.judge and plan.scorers:
            mistakes.add(place, None, "would leave both a judge and a list of scorers")
        for misfit in primary_mistakes(plan):
            mistakes.add(place, "primary", misfit)
        for taken in ids_of_scorers(plan):
            mistakes.add(place, None, f'would leave an assistant with a scorer\'s id, "{taken}"')
        for language, question in questions:
            for asked in set(question.facts) - plan.fact_by_id.keys():
                lacks = f'asks for "{asked}", a fact that the amended plan would not have'
                mistakes.add(place, f"question {question.id} ({language})", lacks)
            if language not in self._languages() and self._assumed & set(question.facts):
                mistakes.add(place, "language", "is missing; say which one the facts are typed in")
        for code in plan.language_by_code.keys() - {code_of(tag) for tag, _ in questions}:
            mistakes.add(place, f"language {code}", "would have no question; withdraw it too")
        for field, message in rubric_mistakes(plan.rubrics or ()):
            mistakes.add(place, field, message)
        for fact in plan.facts:
            for mistake in fact_mistakes(fact, registered=True):
                mistakes.add(f"{place}: fact {fact.id}", *mistake)
        for id, clash in clashes(plan.entities or ()):
            mistakes.add(place, f"entity {id}", clash)

    def _note_doubts(self, plan: Plan) -> None:
        """What could not be registered cannot be brought in later either."""
        setup, before = self._setup, self._study.plan
        if self.place != setup.name or plan.outline() == before.outline():
            return  # nothing comes from edits to the study's files
        for path, doubt in setup.file_doubts:
            self.mistakes.add(path, None, doubt)
        for each in setup.fact_reader.in_force(plan.fact_by_id):
            old = before.fact_by_id.get(each.fact.id)
            if each.doubt and not (old and (each.field, each.read) in old.typed_values()):
                doubt = ambiguity(each.fact.kind, each.typed, each.language) or each.doubt
                self.mistakes.add(f"{self.place}: fact {each.fact.id}", each.field, doubt)

    def _entity(self, row: Any, place: str) -> _Part | None:
        entity = self.mistakes.parse(Entity, row, place)
        return (f"entity {entity.id}", entity.payload()) if entity else None

    def _language_file(self, row: Any, place: str) -> _Part | None:
        own = OwnLanguages()
        file = own.read_entry(row, self._setup.folder, place, self.mistakes)
        self.files |= own.files
        return (f"language {file.id}", {"id": file.id, **file.words}) if file else None

    def _samples(self, row: Any, place: str) -> _Part | None:
        samples = self.mistakes.parse(Samples, row, place)
        return (f"sample {samples.id} ({samples.language})", samples.payload()) if samples else None

    def _assistant(self, row: Any, place: str) -> _Part | None:
        if not (assistant := self.mistakes.parse(Assistant, row, place)):
            return None
        self._connect(place, assistant)
        return f"assistant {assistant.id}", assistant.conditions().payload()

    def _fact(self, row: Any, place: str) -> _Part | None:
        """It is read by the language of this file, of its reference file, or of the whole study."""
        known = self._setup.fact_reader.languages
        id = str(row.get("id")).strip() if isinstance(row, dict) else ""
        of_study = only(known.values() or self._languages()) if only(self._languages()) else None
        language = self._language or known.get(id, of_study)
        if not (fact := FactReader(aloud=True).read(row, language, place, self.mistakes)):
            return None
        assumed = language and not self._language and id not in known
        if assumed and FactReader(registered=True).read(row, None, place, Mistakes()) != fact:
            self._assumed.add(id)
        return f"fact {fact.id}", fact.payload()

    def _languages(self) -> set[str]:
        return {each.language for each in self._study.plan.questionsets}

    def _rubric(self, row: Any, place: str) -> _Part | None:
        rubric = self.mistakes.parse(Rubric, row, place)
        return (f"rubric {rubric.id}", rubric.payload()) if rubric else None

    def _question(self, row: Any, place: str) -> _Part | None:
        """A question may leave out its language and credits where only one set can be meant."""
        if not (question := self.mistakes.parse(_Question, row, place)):
            return None
        sets = [s for s in self._study.plan.questionsets if question.language in (None, s.language)]
        own = [each for each in sets if any(q.id == question.id for q in each.questions)]
        fields = question.payload()
        if len(own or sets) == 1:
            fields = (own or sets)[0].model_copy(update={"questions": None}).payload() | fields
        missing = [key for key in ("language", "written", "checked") if key not in fields]
        for key in missing:
            self.mistakes.add(place, key, "is missing, and no one question set tells it")
        return None if missing else (f"question {question.id} ({fields['language']})", fields)

    def _connect(self, place: str, assistant: Assistant) -> None:
        for mistake in assistant_mistakes(assistant, None):
            self.mistakes.add(place, *mistake)
        self.connections[assistant.id] = assistant.connection(settings.Collection())
