"""One question set with its facts, read without a study."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from answerprobe.inputs.mistakes import Mistakes
from answerprobe.inputs.tables import is_table
from answerprobe.questions.plan import shipped
from answerprobe.questions.plan.assemble import (
    facts_in,
    file_doubts,
    questionsets_in,
    with_templates,
)
from answerprobe.questions.plan.files import read_document
from answerprobe.questions.plan.languages import OwnLanguages
from answerprobe.questions.plan.questionsets import QuestionSet
from answerprobe.questions.plan.readings import FactReader
from answerprobe.questions.plan.typed import QuestionEntry
from answerprobe.values.facts import Fact
from answerprobe.values.text.own_language import LanguageFile

_SUFFIXES = (".toml", ".xlsx", ".csv", ".tsv")


@dataclass(frozen=True, kw_only=True)
class Draft:
    path: Path
    questionset: QuestionSet
    questions: Mapping[str, QuestionEntry]
    """By place."""
    references: Sequence[Path]
    facts: Mapping[str, Fact]
    """By id. Empty when no reference was found."""
    fact_places: Mapping[str, str]
    notes: Sequence[str]
    """The columns of its tables that were not read."""
    language_file: LanguageFile | None


def read_draft(name: str, references: Sequence[str] = ()) -> Draft:
    """Return the set, or raise an InputError that lists its mistakes and those of its facts."""
    path = shipped.find("questionsets", name) or Path(name)
    if is_table(path) and path.is_file() and path.with_suffix(".toml").is_file():
        path = path.with_suffix(".toml")
    mistakes = Mistakes()
    document, _ = read_document(path, "questions", mistakes)
    files = [shipped.find("references", each) or Path(each) for each in references]
    # A set for a source study asks for no facts, so the table for them may have stayed empty.
    unchecked = questionsets_in([document], None, Mistakes())
    asks = any(each.facts for _, written in unchecked for each in written.values())
    if not files and (asks or "templates" in (document.data or {})):
        files = references_beside(path)
    documents = [read_document(file, "facts", mistakes)[0] for file in files]
    places: dict[str, str] = {}
    facts = list(facts_in(documents, places, mistakes, FactReader([document.data])))
    known = places if files and all(each.data is not None for each in documents) else None
    document = with_templates(document, facts, mistakes, whole=len(facts) >= len(places))
    sets = list(questionsets_in([document], known, mistakes))
    for file, doubt in file_doubts([document, *documents]):
        mistakes.add(file, None, doubt)
    own = OwnLanguages()
    own.read_named(document.data, document.name, mistakes)
    mistakes.raise_any(str(path))
    return Draft(
        path=path,
        questionset=sets[0][0],
        questions=sets[0][1],
        references=files,
        facts={fact.id: fact for fact in facts},
        fact_places=places,
        notes=[column for each in (document, *documents) for column in each.notes],
        language_file=next(iter(own.by_code.values()), None),
    )


def references_beside(questionset: Path) -> list[Path]:
    """For questionsets/NAME.TAG.toml, return references/NAME.* and references/NAME.TAG.*."""
    folder = questionset.parent
    folder = (folder.parent if folder.name not in ("", "..") else folder / "..") / "references"
    found = []
    for stem in dict.fromkeys((Path(questionset.stem).stem, questionset.stem)):
        files = (folder / f"{stem}{suffix}" for suffix in _SUFFIXES)
        found += [file for file in files if file.is_file()][:1]
    return found
