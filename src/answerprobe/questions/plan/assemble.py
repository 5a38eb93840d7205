"""Check a study's content, entry by entry, and freeze it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field, StrictInt

from answerprobe.calling.models import misfits
from answerprobe.calling.settings import (
    Assistant,
    AssistantConnection,
    Collection,
    Connection,
    RunSettings,
    assistant_mistakes,
)
from answerprobe.inputs.mistakes import Mistakes, Model
from answerprobe.lifecycle.plans import Authorship
from answerprobe.lifecycle.setup import (
    AuthorityUrl,
    BaseSetup,
    StudyName,
    amendments_path,
    archive_path,
)
from answerprobe.questions.plan.languages import OwnLanguages
from answerprobe.questions.plan.model import Plan
from answerprobe.questions.plan.primary import Primary, primary_mistakes
from answerprobe.questions.plan.questionsets import QuestionSet, language_tag
from answerprobe.questions.plan.readings import FactReader, date_order_mistakes
from answerprobe.questions.plan.rubrics import Rubric, rubric_mistakes
from answerprobe.questions.plan.rules import language_mistakes
from answerprobe.questions.plan.scoring import ScoringTable, read_scoring
from answerprobe.questions.plan.sites import read_sites
from answerprobe.questions.plan.templates import expand, label_key
from answerprobe.questions.plan.typed import QuestionEntry, as_meant, kind_of
from answerprobe.records import Record, Text, listed
from answerprobe.terminal import at_most
from answerprobe.values.entities import Entity
from answerprobe.values.entities.spellings import clashes
from answerprobe.values.facts import Fact, Kind

MAX_SLOTS = 2_000_000
_MOST_NAMED = 20


@dataclass(frozen=True)
class Document:
    name: str
    data: dict[str, Any] | None
    """None when the file could not be read."""
    rows: Sequence[str] = ()
    """The place of each entry, if they come from a table."""
    notes: Sequence[str] = ()
    """That table's columns that were not read."""
    hidden: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """By a workbook's path, the rows and columns that were read although it hides them."""


@dataclass(frozen=True, kw_only=True)
class Setup(BaseSetup[Plan]):
    settings: RunSettings
    collection: Collection
    folder: Path
    """The one from which its paths count."""
    fact_reader: FactReader
    file_doubts: Sequence[tuple[str, str]]
    """They stop a registration or an edit, and not a study that is registered with them."""

    @property
    def connections(self) -> Sequence[Connection]:
        return self.settings.connections


Paths = Annotated[tuple[Text, ...], BeforeValidator(listed)]
_TypedKind = Annotated[Kind, BeforeValidator(lambda typed: kind_of(str(typed)))]


class _StudyFile(Authorship):
    name: StudyName
    method: Text = "answers"
    questionsets: Annotated[Paths, Field(min_length=1)]
    references: Paths = ()
    primary: Primary = ()
    repeats: Annotated[StrictInt, Field(ge=1, le=MAX_SLOTS)] = 1
    contact: Text | None = None
    archive: Text | None = None
    amendments: Text | None = None
    timestamp_authority: AuthorityUrl | None = None
    assistants: list[object] = Field(default_factory=list)
    collection: Collection = Collection()
    scoring: ScoringTable = ScoringTable()
    rubric: Annotated[tuple[Rubric, ...], BeforeValidator(listed)] = ()
    entities: object = None
    sites: object = None
    language_files: object = None


class _SetFile(QuestionSet):
    language_file: Text | None = None
    table: Text | None = None
    templates: list[object] = Field(default_factory=list)


class _ReferenceFile(Record):
    language: Annotated[str, AfterValidator(language_tag)] | None = None
    table: Text | None = None
    kinds: dict[Text, _TypedKind] = Field(default_factory=dict)
    """By label, for the facts that state none."""
    facts: list[object] = Field(default_factory=list)


def assemble(
    study: Document,
    questionsets: Sequence[Document],
    references: Sequence[Document],
    entities: Document | None,
    folder: Path,
    mistakes: Mistakes,
) -> Setup:
    head = mistakes.parse(_StudyFile, study.data, study.name)
    shared = Mistakes().parse(Collection, (study.data or {}).get("collection", {}), "")
    begun = head is not None and archive_path(folder, head.name, head.archive).exists()
    assistants = list(_assistants(study, shared, begun, mistakes))
    table = Mistakes().parse(ScoringTable, (study.data or {}).get("scoring", {}), "")
    place = f"{study.name}: scoring."
    scoring = read_scoring(table or ScoringTable(), folder, place, shared, mistakes)
    for model in filter(None, (each.callee(each.use) for each in scoring.scorers if not begun)):
        for mistake in misfits(model):
            mistakes.add(f"{study.name}: assistant {model.id}", *mistake)
    fact_places: dict[str, str] = {}
    reader = FactReader([each.data for each in questionsets], registered=begun)
    facts = list(facts_in(references, fact_places, mistakes, reader))
    # Every question would seem to lack its fact when a whole file is unreadable.
    known = fact_places if all(each.data is not None for each in references) else None
    whole = known is not None and len(facts) >= len(known)
    questionsets = [with_templates(each, facts, mistakes, whole=whole) for each in questionsets]
    written = list(questionsets_in(questionsets, known, mistakes))
    sets, own = [each for each, _ in written], OwnLanguages()
    for document in questionsets:
        own.read_named(document.data, document.name, mistakes)
    names, tags = (study.data or {}).get("language_files", {}), (each.language for each in sets)
    own.read_listed(names, tags, folder, study.name, mistakes)
    samples = [s for each, typed in written for s in own.samples(each.language, typed.values())]
    named = _entities(entities, mistakes) if entities else ()
    sites = read_sites(as_meant((study.data or {}).get("sites", {})), study.name, mistakes)
    slots = len(assistants) * sum(len(s.questions) for s in sets) * (head.repeats if head else 1)
    if slots > MAX_SLOTS:
        mistakes.add(study.name, "repeats", f"gives {slots:,} slots; the limit is {MAX_SLOTS:,}")
    for mistake in rubric_mistakes(head.rubric if head else ()):
        mistakes.add(study.name, *mistake)
    documents = [study, *questionsets, *references]
    documents += [entities] if entities and entities is not study else []
    doubts = list(file_doubts(documents))
    for path, doubt in () if begun else doubts:
        mistakes.add(path, None, doubt)
    mistakes.raise_any(study.name)
    assert head is not None
    plan = Plan(
        name=head.name,
        repeats=head.repeats,
        primary=head.primary or None,
        assistants=tuple(each.conditions() for each in assistants),
        questionsets=tuple(sets),
        facts=tuple(facts),
        contact=as_meant(head.contact),
        rubrics=head.rubric or None,
        entities=named or None,
        sites=sites or None,
        languages=tuple(own.by_code.values()) or None,
        samples=tuple(samples) or None,
        **head.model_dump(include={*Authorship.model_fields}),
        **scoring.plan_fields(),
    )
    for misfit in primary_mistakes(plan):
        mistakes.add(study.name, "primary", misfit)
    for taken in ids_of_scorers(plan):
        mistakes.add(place + "scorers", None, f'one is called "{taken}", so no assistant can be')
    archive = archive_path(folder, head.name, head.archive)
    mistakes.raise_any(study.name)
    settings = RunSettings(
        connections=tuple(
            AssistantConnection(assistant=each.id, **dict(each.connection(head.collection)))
            for each in (*assistants, *scoring.models(plan))
            if each.access == "api"
        ),
        timeout=head.collection.timeout,
        attempts=head.collection.attempts,
        budget=head.collection.budget,
    )
    return Setup(
        name=study.name,
        plan=plan,
        settings=settings,
        collection=head.collection,
        folder=folder.absolute(),
        fact_reader=reader,
        file_doubts=doubts,
        files=scoring.files | own.files,
        archive=archive,
        amendments=amendments_path(folder, head.name, head.amendments),
        timestamp_authority=head.timestamp_authority,
    )


def file_doubts(documents: Sequence[Document]) -> Iterator[tuple[str, str]]:
    """Yield each file that its author may not have seen as it was read, and why."""
    for document in documents:
        for path, hidden in document.hidden.items():
            if named := ", ".join(at_most(_MOST_NAMED, hidden)):
                advice = "Unhide it and clear any filter to keep it, or else delete it"
                yield path, f"hides what would be published: {named}. {advice}"


def ids_of_scorers(plan: Plan) -> list[str]:
    """Return the assistants' ids under which a scorer's model is called too."""
    return [
        each.id for each in plan.scoring_models() if any(each.id == a.id for a in plan.assistants)
    ]


def _assistants(
    study: Document, shared: Collection | None, begun: bool, mistakes: Mistakes
) -> Iterator[Assistant]:
    for place, assistant in _entries(study, "assistants", Assistant, {}, mistakes):
        of_model = () if begun else misfits(assistant)
        for mistake in dict([*assistant_mistakes(assistant, shared), *of_model]).items():
            mistakes.add(place, *mistake)
        yield assistant


def _entities(document: Document, mistakes: Mistakes) -> tuple[Entity, ...]:
    entries = dict(_entries(document, "entities", Entity, {}, mistakes))
    places = {entity.id: place for place, entity in entries.items()}
    for id, mistake in clashes(entries.values()):
        mistakes.add(places[id], None, mistake)
    return tuple(entries.values())


def facts_in(
    references: Sequence[Document], places: dict[str, str], mistakes: Mistakes, reader: FactReader
) -> Iterator[Fact]:
    """Yield the sound facts. `places` gathers the ids of all."""
    for document in map(_with_kinds, references):
        if document.data is not None:
            mistakes.parse(_ReferenceFile, document.data, document.name)
        language = reader.language_of(document.data)
        if language and "language" in (document.data or {}):
            for mistake in language_mistakes(language):
                mistakes.add(document.name, *mistake)
        for mistake in date_order_mistakes(document.data, language):
            mistakes.add(document.name, *mistake)
        for place, row in _rows(document, "facts", places, mistakes):
            if fact := reader.read(row, language, place, mistakes):
                yield fact


def _with_kinds(document: Document) -> Document:
    data = document.data or {}
    if not isinstance(data.get("kinds"), dict) or not isinstance(data.get("facts"), list):
        return document
    kinds = {label_key(label): {"kind": kind} for label, kind in data["kinds"].items()}
    facts = [
        kinds.get(label_key(str(each.get("label"))), {}) | each if isinstance(each, dict) else each
        for each in data["facts"]
    ]
    return replace(document, data=data | {"facts": facts})


def with_templates(
    document: Document, facts: Sequence[Fact], mistakes: Mistakes, *, whole: bool
) -> Document:
    """Add the questions that a set's templates give. The facts are `whole` if all are sound."""
    data = document.data or {}
    templates, own = data.get("templates"), data.get("questions", [])
    if not isinstance(templates, list) or not isinstance(own, list):
        return document
    made = list(expand(templates, facts, document.name, mistakes, whole=whole))
    rows = document.rows or [f"{document.name}: question {n}" for n in range(1, len(own) + 1)]
    return replace(
        document,
        data=data | {"questions": [*own, *(question for _, question in made)]},
        rows=[*rows, *(place for place, _ in made)],
    )


def questionsets_in(
    documents: Sequence[Document], facts: dict[str, str] | None, mistakes: Mistakes
) -> Iterator[tuple[QuestionSet, dict[str, QuestionEntry]]]:
    """Yield each set as it is registered, and its questions as they were written, by place."""
    places: dict[str, dict[str, str]] = {}
    for document in documents:
        if document.data is None:
            continue
        head = mistakes.parse(_SetFile, as_meant(document.data | {"questions": ()}), document.name)
        for mistake in language_mistakes(head.language) if head else ():
            mistakes.add(document.name, *mistake)
        ids = places.setdefault(head.language, {}) if head else {}
        written = {}
        for place, question in _entries(document, "questions", QuestionEntry, ids, mistakes):
            written[place] = question
            if len(set(question.facts)) < len(question.facts):
                mistakes.add(place, "facts", "names a fact twice")
            for asked in question.facts:
                if facts is not None and asked not in facts:
                    hint = mistakes.suggestion(asked, facts)
                    mistakes.add(place, "facts", f'no reference has the fact "{asked}"{hint}')
        if head:
            questions = tuple(each.question() for each in written.values())
            credits = {"written": head.written, "checked": head.checked}
            yield QuestionSet(language=head.language, questions=questions, **credits), written


def _entries(
    document: Document, key: str, model: type[Model], places: dict[str, str], mistakes: Mistakes
) -> Iterator[tuple[str, Model]]:
    """Yield the sound entries under `key`. `places` gathers the ids of all, sound or not."""
    for place, row in _rows(document, key, places, mistakes):
        if entry := mistakes.parse(model, row, place):
            yield place, entry


def _rows(
    document: Document, key: str, places: dict[str, str], mistakes: Mistakes
) -> Iterator[tuple[str, Any]]:
    if document.data is None:
        return
    rows = document.data.get(key)
    if rows == [] and document.data.get("templates"):
        return  # the templates' mistakes, or those of their facts, say why
    if not rows or not isinstance(rows, list):
        table = {"assistants": None, "entities": "entities"}.get(key, "table")
        or_table = f', or {table} = "FILE"' if table else ""
        mistakes.add(document.name, key, f"needs at least one [[{key}]] entry{or_table}")
        return
    noun = "entity" if key == "entities" else key.removesuffix("s")
    for number, row in enumerate(rows, 1):
        place = f"{document.name}: {noun} {number}"
        place = document.rows[number - 1] if document.rows else place
        row = as_meant(row)
        if isinstance(row, dict) and isinstance(row.get("id"), str):
            name = row["id"].strip()
            if name in places:
                mistakes.add(f"{place} ({name})", "id", f"is already used in {places[name]}")
            places.setdefault(name, place)
            place += f" ({name})"
        yield place, row
