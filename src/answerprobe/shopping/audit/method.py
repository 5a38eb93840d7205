"""The audit, as the shared commands see it. Every output is made from one view of the books."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from answerprobe.archive import Draft, Entry
from answerprobe.rendering.document import Document
from answerprobe.rendering.page import Evidence
from answerprobe.shopping.audit.bookkeeping import Bookkeeping
from answerprobe.shopping.audit.plan import AuditPlan
from answerprobe.shopping.audit.publishing import guard, tables
from answerprobe.shopping.audit.publishing import state as desk
from answerprobe.shopping.audit.publishing.document import report_of
from answerprobe.shopping.audit.publishing.exhibits import exhibits_of
from answerprobe.shopping.audit.publishing.matter import listed_strings
from answerprobe.shopping.audit.publishing.view import Publication, texts_of, view_of
from answerprobe.shopping.audit.state import AuditBooks
from answerprobe.shopping.evidence import Stored
from answerprobe.shopping.method import Told
from answerprobe.shopping.setup import Setup

_BUNDLE_PAGE = """\
The evidence here is redacted copies that the tester approved. `tables/evidence.csv` lists each
beside the hash of its original, which is salted for text. The originals, the carts, exact totals
and tax are withheld, and so are approvals and replies that later entries replace. So `verify` adds
the per-agent table up again from the published levels, and cannot derive a ruling from its cart."""


class AuditMethod(Bookkeeping):
    columns = tables.COLUMNS
    # A draft becomes final by the clock, with no new entry.
    wording = ("draft", "limits", "credit", "warning")

    def forecast(self, setup: Setup[AuditPlan], plan: AuditPlan, books: AuditBooks | None) -> Told:
        if books is None:
            guard.require_public_files(setup)
        return super().forecast(setup, plan, books)

    def registered_with(self, setup: Setup[AuditPlan]) -> Iterator[Draft]:
        guard.require_public_files(setup)
        return super().registered_with(setup)

    def pending(self, books: AuditBooks) -> Iterator[Draft]:
        if (listed := listed_strings(books)) != books.desk.listed:
            yield listed.draft()
        yield from super().pending(books)

    def findings(self, books: AuditBooks, private: bool) -> Publication:
        return view_of(books, private)

    def document(self, books: AuditBooks, private: bool) -> Document:
        return report_of(view_of(books, private))

    def exhibits(self, books: AuditBooks, private: bool) -> Evidence:
        return exhibits_of(view_of(books, private), books.evidence)

    def rows(self, books: AuditBooks, table: str, private: bool) -> Iterator[dict[str, Any]]:
        if not private:
            self.require_reportable(books)
        return tables.rows_of(view_of(books, private), table)

    def columns_of(self, table: str, private: bool) -> Sequence[str]:
        return tables.columns_of(table, private)

    def files(self, books: AuditBooks, private: bool) -> Iterable[Stored]:
        yield from books.desk.files(private)
        yield from (original.file for original in books.originals.values() if private)

    def require_reportable(self, books: AuditBooks) -> None:
        guard.require_clean(books, texts_of(view_of(books, False)))

    def require_publishable(self, books: AuditBooks, bundle: Path) -> None:
        guard.require_clean_chain(books)

    def bundle_page(self) -> str:
        return _BUNDLE_PAGE

    def tell(self, books: AuditBooks, entry: Entry) -> str | None:
        match told := desk.read(books, entry):
            case desk.Approval():
                return f"the copy of {told.evidence}, {told.file.hash}"
            case desk.Withdrawal():
                return f"the copy of {told.evidence} is no longer approved"
            case desk.Sent():
                return f"to {told.company}, on {told.day}"
            case desk.Reply():
                return f"from {told.company}, {len(told.text):,} characters"
        return super().tell(books, entry)


METHOD = AuditMethod()
