"""Templates: one wording that is asked about every subject with a fact of some label."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from datetime import date
from typing import Annotated, Any

from pydantic import AfterValidator

from answerprobe.inputs.mistakes import Mistakes
from answerprobe.inputs.toml import composed
from answerprobe.records import Id, Record, Text
from answerprobe.values.facts import Fact

SUBJECT = "{subject}"


def _names_the_subject(text: str) -> str:
    if not text.strip():
        raise ValueError(f"is empty; write the question, with {SUBJECT} where the name goes")
    if SUBJECT not in text:
        raise ValueError(f"needs {SUBJECT} where the name goes")
    if other := re.search(r"\{\w*\}", text.replace(SUBJECT, "")):
        raise ValueError(f"has {other[0]}, and only {SUBJECT} is filled in")
    return text


class Template(Record):
    label: Text
    text: Annotated[str, AfterValidator(_names_the_subject)]
    id: Id | None = None
    """Follows the fact's id in that of each question, to tell two wordings apart."""
    tags: dict[str, Any] | None = None


def label_key(label: str) -> str:
    return " ".join(composed(label).casefold().split())


def expand(
    templates: Sequence[object],
    facts: Sequence[Fact],
    file: str,
    mistakes: Mistakes,
    *,
    whole: bool,
) -> Iterator[tuple[str, dict[str, Any]]]:
    """Yield each question as it would be written, with the place of its template."""
    subjects: dict[str, dict[str, list[Fact]]] = defaultdict(lambda: defaultdict(list))
    for fact in facts:
        subjects[label_key(fact.label)][fact.cluster].append(fact)
    wordings: Counter[str] = Counter()
    for number, entry in enumerate(templates, 1):
        place = f"{file}: template {number}"
        if isinstance(entry, dict) and isinstance(entry.get("label"), str):
            place += f" ({entry['label']})"
        if not (template := mistakes.parse(Template, composed(entry), place)):
            continue
        label = label_key(template.label)
        if whole and label not in subjects:
            hint = mistakes.suggestion(label, subjects)
            mistakes.add(place, "label", f"no reference has a fact with this label{hint}")
        wordings[label] += 1
        ending = template.id or (wordings[label] if wordings[label] > 1 else None)
        named: dict[str, str] = {}
        for asked in map(_earliest, subjects.get(label, {}).values()):
            first = asked[0]
            if (other := named.setdefault(first.subject, first.id)) != first.id:
                mistakes.add(
                    place,
                    None,
                    f'would ask the same of the facts "{other}" and "{first.id}". '
                    "Tell their subjects apart by name, as with a branch's street",
                )
            question = {
                "id": f"{first.id}.{ending}" if ending else first.id,
                "text": template.text.replace(SUBJECT, first.subject),
                "facts": [fact.id for fact in asked],
            }
            yield place, question | ({"tags": template.tags} if template.tags else {})


def _earliest(versions: Sequence[Fact]) -> list[Fact]:
    """A later version is asked for by its dates, so adding one changes no question."""
    start = min(fact.valid_from or date.min for fact in versions)
    return sorted((f for f in versions if (f.valid_from or date.min) == start), key=lambda f: f.id)
