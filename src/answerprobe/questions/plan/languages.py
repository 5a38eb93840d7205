"""Read the language files that a study or its sets name, and the samples that test them."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from answerprobe.errors import InputError
from answerprobe.inputs.mistakes import Mistakes
from answerprobe.inputs.toml import as_path, composed, read_toml
from answerprobe.questions.plan.questionsets import language_tag
from answerprobe.questions.plan.samples import Samples, code_of, kept_as
from answerprobe.questions.plan.typed import QuestionEntry
from answerprobe.values.text.language import own_mistakes
from answerprobe.values.text.lexicon import phrases_in
from answerprobe.values.text.own_language import UNKNOWN_KEY, LanguageFile, flattened, known_keys

_MEGABYTES = 1


@dataclass
class OwnLanguages:
    by_code: dict[str, LanguageFile] = field(default_factory=dict)
    files: dict[str, bytes] = field(default_factory=dict)

    def read(self, code: str, path: Path, mistakes: Mistakes) -> LanguageFile | None:
        try:
            content, tables = read_toml(path, _MEGABYTES)
        except InputError as error:
            mistakes.add(str(path), None, str(error))
            return None
        file = _checked(code, tables, str(path), mistakes)
        if file and self.by_code.setdefault(code, file) != file:
            mistakes.add(str(path), None, f'is a second language file for "{code}"; name only one')
        self.files.setdefault(kept_as(code), content)
        return file

    def read_named(self, data: Mapping[str, Any] | None, place: str, mistakes: Mistakes) -> None:
        """Read the `language_file` of the question set in the file `place`, if it names one."""
        name, tag = (data or {}).get("language_file"), (data or {}).get("language")
        if isinstance(name, str) and (code := _code_typed(tag)):
            self.read(code, Path(place).parent / as_path(name), mistakes)

    def read_listed(
        self, names: object, tags: Iterable[str], folder: Path, place: str, mistakes: Mistakes
    ) -> None:
        """Read a study's `language_files`."""
        if not (isinstance(names, dict) and all(isinstance(n, str) for n in names.values())):
            mistakes.add(place, "language_files", 'must be a table, as { pl = "pl.toml" }')
            return
        codes = set(map(code_of, tags))
        for tag, name in names.items():
            if (code := _code_typed(tag)) and code in codes:
                self.read(code, folder / as_path(name), mistakes)
            else:
                mistakes.add(place, "language_files", f'no question set is in "{tag}"')

    def read_entry(
        self, row: object, folder: Path, place: str, mistakes: Mistakes
    ) -> LanguageFile | None:
        """Read an amendment's entry: an `id`, with a `file` or with all the words."""
        words = dict(row) if isinstance(row, dict) else {}
        if not (code := _code_typed(words.pop("id", ""))):
            mistakes.add(place, "id", 'must be the language\'s code, as "pl"')
            return None
        if words.keys() == {"file"}:
            return self.read(code, folder / as_path(str(words["file"])), mistakes)
        return _checked(code, words, place, mistakes)

    def samples(self, tag: str, questions: Iterable[QuestionEntry]) -> Iterator[Samples]:
        """Only those that test a study's own file are registered."""
        for question in questions if code_of(tag) in self.by_code else ():
            answers: dict[str, Any] = {}
            for expected, answer in question.samples():
                answers.setdefault(expected, []).append(answer)
            if answers:
                yield Samples(id=question.id, language=tag, **answers)


def _checked(
    code: str, tables: dict[str, Any], place: str, mistakes: Mistakes
) -> LanguageFile | None:
    """Return what the tables say. Layout, comments and empty lists do not count."""
    words: dict[str, str | bool] = {}
    before = len(mistakes)
    for key, typed in flattened(tables):
        is_list = isinstance(typed, list) and all(isinstance(each, str) for each in typed)
        value = ", ".join(typed) if is_list else typed
        if isinstance(value, str):
            phrases = phrases_in(re.sub("[，、،]", ",", composed(value)).replace("…", " ... "))
            value = ", ".join(" ".join(each.split()) for each in phrases)
        if not isinstance(value, str | bool):
            mistakes.add(place, key, "must be words in quotes")
        elif value != "":
            words[key] = value
    file = LanguageFile(id=code, words=words)
    for key, message in own_mistakes(file):
        hint = mistakes.suggestion(key, sorted(known_keys())) if message == UNKNOWN_KEY else ""
        mistakes.add(place, key, message + hint)
    return file if len(mistakes) == before else None


def _code_typed(tag: object) -> str | None:
    try:
        return code_of(language_tag(str(tag)))
    except ValueError:
        return None
