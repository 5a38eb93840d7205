"""A shopping study's history, told in the order of its chain."""

from collections.abc import Iterator
from typing import Any

from answerprobe.archive import WITHHOLDING, Entry
from answerprobe.questions.review.wording import change_lines
from answerprobe.rendering.layout import field, page
from answerprobe.shopping.method import Method, OwnBooks
from answerprobe.shopping.reporting import timing_text
from answerprobe.shopping.state import time_of


def history_text(method: Method[Any, OwnBooks], books: OwnBooks) -> str:
    blocks = []
    for entry in books.archive.entries():
        if entry.seq <= books.last.seq and (lines := list(_told(method, books, entry))):
            title = f"{time_of(entry):%Y-%m-%d %H:%M:%S} UTC  {entry.kind}, entry {entry.seq}"
            blocks.append([title, *lines, field("seal", entry.hash)])
    return page(*blocks, ["Newest entry", field("seal", books.seal)])


def _told(method: Method[Any, OwnBooks], books: OwnBooks, entry: Entry) -> Iterator[str]:
    if entry.kind == "registration":
        yield field("plan", f"{books.plan.name}, by the method {books.METHOD}")
        yield field("by", books.registration.software)
    elif entry.kind == "amendment":
        each = next(each for each in books.amendments if each.seal == entry.hash)
        yield field("reason", each.reason)
        yield from change_lines(each.changes)
        yield field("made", timing_text(each.results_seen))
    elif entry.kind == WITHHOLDING:
        yield field("reason", (entry.payload or {})["reason"])
    elif not entry.withheld and (line := method.tell(books, entry)):
        yield field("what", line)
