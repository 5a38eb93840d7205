"""The part of `Audit` that prepares a round for publishing. It only connects the other parts."""

from collections.abc import Callable, Iterable
from datetime import date, datetime
from pathlib import Path

from answerprobe.errors import InputError
from answerprobe.shopping.audit.plan import AuditPlan
from answerprobe.shopping.audit.publishing import copying, packets, replying
from answerprobe.shopping.audit.publishing.view import Publication
from answerprobe.shopping.audit.state import AuditBooks
from answerprobe.shopping.redaction import box_from
from answerprobe.shopping.study import AnyPath, ShoppingStudy


class Publishing(ShoppingStudy[AuditPlan, AuditBooks, Publication]):
    """Evidence is named by its id, its kind, its run, or its file's path or name."""

    def redact(
        self,
        *evidence: AnyPath,
        boxes: str | Iterable[str] = (),
        table: AnyPath | None = None,
        afresh: bool = False,
        records: bool = False,
        progress: Callable[[str], None] | None = None,
    ) -> Path:
        """Make copies of `evidence`, or of all, and return the contact sheet that shows them.

        Boxes add to those of a file's last copy, unless `afresh`. With `records`, private matter
        is also taken out of what reports quote. An InputError lists the files that got no copy.
        """
        names = [str(each) for each in evidence]
        drawn = [box_from(each) for each in ([boxes] if isinstance(boxes, str) else boxes)]
        with self._writing() as books:
            wanted = copying.wanted_of(books, names, drawn, None if table is None else Path(table))
            if records:
                copying.strike_from_records(books)
            faults = copying.make_copies(books, wanted, afresh, progress or (lambda _: None))
            sheet = copying.write_contact_sheet(books, wanted if names else copying.waiting(books))
        if faults:
            raise InputError(
                "\n  ".join(["No copy was made of:", *faults]) + f"\nSee the rest in {sheet}"
            )
        return sheet

    def approve(self, *evidence: AnyPath, withdraw: bool = False) -> tuple[str, ...]:
        """Let the copies of `evidence`, or all copies, be published. Return the new ids."""
        with self._writing() as books:
            return tuple(copying.approve(books, [str(each) for each in evidence], withdraw))

    def packets(self, folder: AnyPath, *companies: str, private: bool = False) -> dict[str, Path]:
        """Write a zip file for each of `companies`, or for all. Return the files by company."""
        with self._reading() as books:
            return packets.write_packets(books, Path(folder), companies, private)

    def sent(self, company: str, *, on: date | None = None) -> datetime:
        """Record that a packet was sent, now or `on` a day. Return when its 7 days end."""
        with self._writing() as books:
            return replying.record_sending(books, company, on)

    def reply(self, company: str, text: str, *, redact: bool = False, replace: bool = False) -> int:
        """Record a reply. Return in how many places `redact` took private matter out of it."""
        with self._writing() as books:
            return replying.record_reply(books, company, text, redact, replace)
