"""Fetch many pages: hosts side by side, and each host's pages one after another."""

import asyncio
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from answerprobe.calling.control import Control
from answerprobe.calling.network import tls_context
from answerprobe.lifecycle.entries import payload_of
from answerprobe.questions.collect.journal import Journal
from answerprobe.questions.sources import FetchOptions
from answerprobe.questions.sources.client import AGENT, Client, HostLeftError, host_of
from answerprobe.questions.sources.reading import PageReader
from answerprobe.questions.state.citations import citations_of
from answerprobe.questions.state.pages import Fetched, FetchEntry, Page
from answerprobe.questions.state.study import QuestionState

_LASTING = ("too_large", "redirects", "to_other_home")
_HOSTS_AT_ONCE = 64
_SECONDS_BETWEEN_LINES = 5


def due_addresses(study: QuestionState, options: FetchOptions) -> list[str]:
    """Return the cited addresses that are new, and then those that are worth another try."""
    cited = (each for state in study.slots.values() for each in citations_of(study, state).values())
    pages = {each.url: each.page for each in cited if each.may_fetch}
    new = [url for url, page in pages.items() if page is None]
    return new + [url for url, page in pages.items() if page and _is_due(page, options)]


def _is_due(page: Fetched, options: FetchOptions) -> bool:
    if page.cause == "private":
        return options.allow_private
    is_outage = page.link == "unreachable" and page.cause not in _LASTING
    may_pass = is_outage or page.cause in ("429", "paused")
    return may_pass or (options.retry_failed and page.link in ("blocked", "unreachable"))


def read_unread(study: QuestionState) -> None:
    """Read the pages that a stopped command had archived."""
    with PageReader() as reader:
        for entry in list(study.round.pages.unread.values()):
            page = payload_of(study.archive, entry, Page)
            study.append([reader.draft(page, study.archive.blob(page.body) if page.body else None)])


class Crawl:
    def __init__(
        self,
        study: QuestionState,
        options: FetchOptions,
        control: Control,
        say: Callable[[str], None],
    ) -> None:
        self._study, self._options, self._control, self._say = study, options, control, say
        self._links: Counter[str] = Counter()
        self._total, self._said_at = 0, time.monotonic()
        self._reader, self._reading = PageReader(), ThreadPoolExecutor(1)

    def run(self, addresses: Sequence[str]) -> int:
        """Archive the pages, and return how many were put off for the sake of their host."""
        by_host = defaultdict(list)
        for address in addresses:
            by_host[host_of(address)].append(address)
        # The longest queue sets the time, so it starts first.
        queues = iter(sorted(by_host.values(), key=len, reverse=True))
        self._total, options = len(addresses), self._options
        self._study.append([FetchEntry(agent=AGENT, allow_private=options.allow_private).draft()])
        self._say_progress()
        with self._reader, self._reading:
            self._control.run(lambda: self._fetch_all(queues))
        self._study.catch_up()
        self._say_progress()
        return self._total - self._links.total()

    async def _fetch_all(self, queues: Iterator[list[str]]) -> None:
        options = self._options
        client = Client(
            tls_context(),
            allow_private=options.allow_private,
            delay=options.delay,
            timeout=options.timeout,
        )
        for round in self._study.rounds:
            client.keep_pauses(round.pages.pauses)
        async with Journal(self._study.writer) as journal, client:
            workers = [
                asyncio.create_task(self._work(queues, client, journal))
                for _ in range(_HOSTS_AT_ONCE)
            ]
            watcher = asyncio.create_task(self._cancel_on_stop(workers))
            done, _ = await asyncio.wait(workers, return_when=asyncio.FIRST_EXCEPTION)
            for task in (*workers, watcher):
                task.cancel()
            await asyncio.gather(*workers, return_exceptions=True)
            for task in done:
                if not task.cancelled():
                    task.result()  # one fault, such as a full disk, ends every worker

    async def _cancel_on_stop(self, workers: list[asyncio.Task[None]]) -> None:
        await self._control.until(self._control.stopping)
        for task in workers:
            task.cancel()

    async def _work(self, queues: Iterator[list[str]], client: Client, journal: Journal) -> None:
        for queue in queues:
            for address in queue:
                with suppress(HostLeftError):
                    page, blobs = await client.fetch(address)
                    # The bytes are on disk before they are parsed, so that a kill loses no page.
                    await journal.append([page.draft(*blobs.values())])
                    await self._read(page, blobs.get(page.body or ""), journal)

    async def _read(self, page: Page, body: bytes | None, journal: Journal) -> None:
        reading = await asyncio.wrap_future(self._reading.submit(self._reader.draft, page, body))
        journal.queue([reading])
        if page.fault != "paused":
            self._links[reading.payload["link"].replace("_", " ")] += 1
        if time.monotonic() - self._said_at > _SECONDS_BETWEEN_LINES:
            self._say_progress()

    def _say_progress(self) -> None:
        self._said_at = time.monotonic()
        counts = "".join(f", {count:,} {link}" for link, count in self._links.most_common())
        self._say(f"pages: {self._links.total():,} of {self._total:,} tried{counts}")
