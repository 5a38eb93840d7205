"""A study's findings, report and tables, in each format."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, get_args

from answerprobe.errors import ArchiveError, InputError
from answerprobe.progress import tracked
from answerprobe.records import Record
from answerprobe.rendering.document import Document
from answerprobe.rendering.json import json_text
from answerprobe.rendering.markdown import markdown_text
from answerprobe.rendering.page import Evidence, page_html
from answerprobe.rendering.plain import document_text

Format = Literal["text", "json", "markdown", "html"]
Row = dict[str, Any]
Members = dict[str, Callable[[], Iterable[bytes]]]
"""By its name in a bundle, how to make each file."""


@dataclass(frozen=True, kw_only=True)
class Outputs:
    """Each is made only when it is asked for."""

    findings: Callable[[], Record]
    document: Callable[[], Document]
    exhibits: Callable[[], Evidence]
    bundled_exhibits: Callable[[], Evidence] | None = None
    """For the page in a bundle, if it differs because the evidence files lie beside it."""
    columns: Mapping[str, Sequence[str]]
    """For each table."""
    rows: Callable[[str], Iterator[Row]]
    in_sheet: Callable[[Row], Row] = lambda row: row
    """Spells out what a spreadsheet's empty cell could not tell apart."""
    evidence: Members = field(default_factory=dict)
    """The files beside the archive. Reading one raises ArchiveError if it is gone or changed."""
    caveats: Callable[[], Iterable[str]] = tuple
    """What the author did that a reviewer must see first, though the archive holds."""
    require_publishable: Callable[[], None] = lambda: None

    def data(self) -> dict[str, Any]:
        return self.findings().model_dump(mode="json")

    def report(self, form: Format, *, in_bundle: bool = False) -> str:
        if form not in get_args(Format):
            raise InputError(f"There is no format {form}; there are {', '.join(get_args(Format))}.")
        self.require_publishable()
        if form == "json":
            return json_text(self.data())
        if form == "html":
            exhibits = (in_bundle and self.bundled_exhibits) or self.exhibits
            return page_html(self.document(), exhibits())
        return (markdown_text if form == "markdown" else document_text)(self.document())

    def table(self, name: str, *, for_sheet: bool = False) -> Iterator[Row]:
        if name not in self.columns:
            raise InputError(f"There is no table {name}; there are {', '.join(self.columns)}.")
        self.require_publishable()
        return map(self.in_sheet, self.rows(name)) if for_sheet else self.rows(name)


def faults_in(evidence: Members) -> Iterator[str]:
    """Yield a sentence for each file that is missing or was changed."""
    for name in tracked("Hashing evidence", sorted(evidence)):
        try:
            for _ in evidence[name]():
                pass
        except ArchiveError as fault:
            yield str(fault)
