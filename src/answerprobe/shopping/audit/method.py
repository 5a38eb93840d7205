"""The audit, as the shared commands see it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, ClassVar

from answerprobe.report.document import Cell, Document, Section, Table
from answerprobe.report.page import Evidence
from answerprobe.shopping.audit.bookkeeping import Bookkeeping
from answerprobe.shopping.audit.books import AuditBooks
from answerprobe.shopping.audit.findings import AuditFindings, compute
from answerprobe.shopping.evidence import Stored


class AuditMethod(Bookkeeping):
    columns: ClassVar[Mapping[str, Sequence[str]]] = {"runs": ("id", "outcome", "level")}

    def findings(self, books: AuditBooks, private: bool) -> AuditFindings:
        return compute(books, private)

    def document(self, books: AuditBooks, private: bool) -> Document:
        rows = [[Cell(run.id), Cell(run.label)] for run in compute(books).runs]
        section = Section("Runs", [Table("Runs", ["Run", "Result"], rows)])
        return Document(title=books.plan.name, dateline=books.seal, sections=[section])

    def exhibits(self, books: AuditBooks, private: bool) -> Evidence:
        return Evidence(noun="runs", introduction="", menus=(), labels={}, exhibits=[])

    def rows(self, books: AuditBooks, table: str, private: bool) -> Iterator[dict[str, Any]]:
        return (run.model_dump(include=set(self.columns[table])) for run in compute(books).runs)

    def files(self, books: AuditBooks, private: bool) -> Iterable[Stored]:
        return [original.file for original in books.originals.values() if private]

    def bundle_page(self) -> str:
        return "The runs' private records and the original evidence are withheld."


METHOD = AuditMethod()
