"""Read archived pages, so that no page can hang or crash the command."""

import os
from concurrent.futures import BrokenExecutor
from contextlib import suppress
from typing import Any, Self

from answerprobe.archive import Draft, sha256
from answerprobe.processes import follow_parent
from answerprobe.questions.sources import VERSION
from answerprobe.questions.sources.links import link_of
from answerprobe.questions.sources.text import PageText, is_pdf, software, text_of_page
from answerprobe.questions.state.pages import Page, PageReading

_LARGE = 500_000
_SECONDS = 60


class PageReader:
    """A PDF or a large page is read in a process of its own, with a time limit."""

    def __init__(self) -> None:
        self._worker: Any = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._end_worker()

    def read(self, page: Page, body: bytes | None) -> tuple[PageReading, bytes]:
        """Return the reading, and the text if the page is live."""
        text, notice = PageText()
        with suppress(Exception):  # a broken file is a page without text
            if body:
                text, notice = self._text(body, (page.headers or {}).get("content-type", ""))
        link, cause = link_of(page, notice)
        kept = text.encode() if link == "live" else b""
        reading = PageReading(
            url=page.url,
            version=VERSION,
            software=software(),
            link=link,
            cause=cause,
            notice=notice,
            text=sha256(kept) if kept else None,
        )
        return reading, kept

    def draft(self, page: Page, body: bytes | None) -> Draft:
        reading, text = self.read(page, body)
        return reading.draft(text) if text else reading.draft()

    def _text(self, body: bytes, content_type: str) -> PageText:
        if len(body) < _LARGE and not is_pdf(body):
            return text_of_page(body, content_type)
        from loky import ProcessPoolExecutor

        # Ctrl-C is left to the parent, or it would leave a sound page without its text.
        self._worker = self._worker or ProcessPoolExecutor(
            1, initializer=follow_parent, initargs=(os.getpid(),)
        )
        try:
            found: PageText = self._worker.submit(text_of_page, body, content_type).result(_SECONDS)
        except (TimeoutError, BrokenExecutor):
            self._end_worker()
            raise
        return found

    def _end_worker(self) -> None:
        if self._worker:
            self._worker.shutdown(kill_workers=True)
        self._worker = None
