"""The part of `Audit` that prepares a round for publishing. It only connects the other parts."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from datetime import date, datetime
from pathlib import Path

from answerprobe.errors import InputError
from answerprobe.lifecycle.library import AnyPath
from answerprobe.shopping.audit.publishing import copying, packets, replying
from answerprobe.shopping.audit.publishing.view import Publication
from answerprobe.shopping.audit.redaction import box_from
from answerprobe.shopping.audit.state import AuditState
from answerprobe.shopping.study import ShoppingStudy


class Publishing(ShoppingStudy[AuditState, Publication]):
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
        with self._writing() as state:
            wanted = copying.wanted_of(state, names, drawn, None if table is None else Path(table))
            if records:
                copying.strike_from_records(state)
            faults = copying.make_copies(state, wanted, afresh, progress or (lambda _: None))
            sheet = copying.write_contact_sheet(state, wanted if names else copying.waiting(state))
        if faults:
            raise InputError(
                "\n  ".join(["No copy was made of:", *faults]) + f"\nSee the rest in {sheet}"
            )
        return sheet

    def approve(self, *evidence: AnyPath, withdraw: bool = False) -> tuple[str, ...]:
        """Let the copies of `evidence`, or all copies, be published. Return the new ids."""
        with self._writing() as state:
            return tuple(copying.approve(state, [str(each) for each in evidence], withdraw))

    def packets(self, folder: AnyPath, *companies: str, private: bool = False) -> dict[str, Path]:
        """Write a zip file for each of `companies`, or for all. Return the files by company."""
        with self._opened.reading() as state:
            return packets.write_packets(state, Path(folder), companies, private)

    def sent(self, company: str, *, on: date | None = None) -> datetime:
        """Record that a packet was sent, now or `on` a day. Return when its 7 days end."""
        with self._writing() as state:
            return replying.record_sending(state, company, on)

    def reply(self, company: str, text: str, *, redact: bool = False, replace: bool = False) -> int:
        """Record a reply. Return in how many places `redact` took private matter out of it."""
        with self._writing() as state:
            return replying.record_reply(state, company, text, redact, replace)

    @contextmanager
    def _writing(self, *, scores: bool = False) -> Iterator[AuditState]:
        """With `scores`, results are about to be added."""
        with self._opened.writing() as state:
            if scores:
                self._opened.use_todays_rules(state)
            yield state
