"""The plan: everything about a study that is registered."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import Any

from answerprobe.archive import canonical
from answerprobe.lifecycle.plans import STUDY, Authorship, BasePlan, Outline
from answerprobe.providers.conditions import Conditions
from answerprobe.questions.plan.questionsets import Question, QuestionSet
from answerprobe.questions.plan.rubrics import Rubric
from answerprobe.questions.plan.samples import Samples, code_of, kept_as
from answerprobe.questions.scorers.base import Scorer
from answerprobe.questions.scorers.by_rules import Rules
from answerprobe.questions.scorers.chain import AnyScorer
from answerprobe.questions.scorers.judge import Judge, JudgeConditions
from answerprobe.records import Record
from answerprobe.values.entities import Entity
from answerprobe.values.facts import Fact
from answerprobe.values.text.own_language import LanguageFile

JUDGE_PART = "the judge"
SITES_PART = "the sites"


class Pilot(Record):
    """How many calls a pilot makes for each assistant, and how many the whole study would."""

    calls: int
    whole: int


class Plan(BasePlan):
    """Holds no rule about content, so that a registered plan loads in every later release."""

    repeats: int
    assistants: tuple[Conditions, ...]
    questionsets: tuple[QuestionSet, ...]
    facts: tuple[Fact, ...]
    primary: tuple[tuple[str, ...], ...] | None = None
    """The pairs of sides that the study is about. Other comparisons are exploratory."""
    judge: JudgeConditions | None = None
    """Stands for the rules and then this judge."""
    scorers: tuple[AnyScorer, ...] | None = None
    """Any other list of scorers but the rules alone."""
    contact: str | None = None
    """Where to send a correction."""
    rubrics: tuple[Rubric, ...] | None = None
    entities: tuple[Entity, ...] | None = None
    sites: dict[str, tuple[str, ...]] | None = None
    """The patterns of each group of domains."""
    pilot: Pilot | None = None
    languages: tuple[LanguageFile, ...] | None = None
    samples: tuple[Samples, ...] | None = None
    """Those that test `languages`."""

    def changed(self, **fields: Any) -> "Plan":
        """Unlike `model_copy`, this leaves the cached properties behind."""
        return Plan.model_construct(
            **{name: getattr(self, name) for name in Plan.model_fields} | fields
        )

    def questions(self) -> Iterator[tuple[str, Question]]:
        """Yield each question with its language."""
        for questionset in self.questionsets:
            for question in questionset.questions:
                yield questionset.language, question

    @cached_property
    def fact_by_id(self) -> dict[str, Fact]:
        return {fact.id: fact for fact in self.facts}

    @cached_property
    def entity_by_id(self) -> dict[str, Entity]:
        return {each.id: each for each in self.entities or ()}

    @cached_property
    def language_by_code(self) -> dict[str, LanguageFile]:
        return {each.id: each for each in self.languages or ()}

    def language_file(self, tag: str) -> LanguageFile | None:
        return self.language_by_code.get(code_of(tag))

    @cached_property
    def chain(self) -> dict[str, Scorer]:
        """The scorers in order, by name: "rules", "judge", and "judge-2" for a second one."""
        short: list[Scorer] = [Rules(), Judge(**dict(self.judge))] if self.judge else [Rules()]
        named: dict[str, Scorer] = {}
        for each in self.scorers or short:
            alike = sum(other.use == each.use for other in named.values())
            named[f"{each.use}-{alike + 1}" if alike else each.use] = each
        return named

    def scoring_models(self) -> list[Conditions]:
        return [model for name, each in self.chain.items() if (model := each.callee(name))]

    def named_files(self) -> Iterable[str]:
        yield from filter(None, (each.file() for each in self.chain.values()))
        yield from map(kept_as, self.language_by_code)

    def facts_about(self, question: Question) -> list[Fact]:
        """Return every fact of the subjects that a question asks about."""
        subjects = {self.fact_by_id[asked].cluster for asked in question.facts}
        return [fact for subject in sorted(subjects) for fact in self._facts_by_subject[subject]]

    def outline(self) -> Outline:
        own = {
            "name",
            "repeats",
            "contact",
            "scorers",
            "primary",
            "pilot",
            *Authorship.model_fields,
        }
        parts = {STUDY: self.model_dump(mode="json", include=own, exclude_none=True)}
        parts |= {JUDGE_PART: self.judge.payload()} if self.judge else {}
        parts |= {f"assistant {each.id}": each.payload() for each in self.assistants}
        parts |= {f"fact {fact.id}": fact.payload() for fact in self.facts}
        parts |= {f"rubric {each.id}": each.payload() for each in self.rubrics or ()}
        parts |= {f"entity {each.id}": each.payload() for each in self.entities or ()}
        parts |= {SITES_PART: {k: list(v) for k, v in self.sites.items()}} if self.sites else {}
        parts |= {f"language {e.id}": {"id": e.id, **e.words} for e in self.languages or ()}
        parts |= {f"sample {e.id} ({e.language})": e.payload() for e in self.samples or ()}
        for questionset in self.questionsets:
            shared = questionset.payload()
            for question in shared.pop("questions"):
                parts[f"question {question['id']} ({questionset.language})"] = question | shared
        return parts

    @staticmethod
    def data_of(parts: Outline) -> dict[str, Any]:
        def of_kind(kind: str) -> list[Mapping[str, Any]]:
            return [fields for part, fields in parts.items() if part.startswith(f"{kind} ")]

        sets: dict[str, dict[str, Any]] = {}
        for fields in map(dict, of_kind("question")):
            shared = {key: fields.pop(key) for key in ("language", "written", "checked")}
            questionset = sets.setdefault(canonical(shared), shared | {"questions": []})
            questionset["questions"].append(fields)
        lists = {"assistants": of_kind("assistant"), "facts": of_kind("fact")}
        rest: dict[str, Any] = {"questionsets": list(sets.values()), "judge": parts.get(JUDGE_PART)}
        named = {"entities": of_kind("entity") or None, "sites": parts.get(SITES_PART) or None}
        files = [{"id": each.pop("id"), "words": each} for each in map(dict, of_kind("language"))]
        rest |= {"languages": files or None, "samples": of_kind("sample") or None}
        return {**parts[STUDY], **lists, **rest, **named, "rubrics": of_kind("rubric") or None}

    @cached_property
    def _facts_by_subject(self) -> dict[str, list[Fact]]:
        subjects = defaultdict(list)
        for fact in sorted(self.facts, key=lambda fact: fact.id):
            subjects[fact.cluster].append(fact)
        return subjects
