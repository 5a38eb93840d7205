"""Check a whole archive: every row of every table is covered by the chain."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from sqlmodel import select

from answerprobe.archive.reader import Reader
from answerprobe.archive.schema import BLOBS
from answerprobe.errors import ArchiveError
from answerprobe.processes import process_pool

_LEAST_APART = 30_000


@dataclass(frozen=True, kw_only=True)
class Chain:
    """A chain that holds."""

    seal: str
    entries: int
    blobs: int
    withheld: int
    later: Counter[str]
    """The kinds of the entries that came after the seal that was asked about."""


@contextmanager
def checking_chain(archive: Reader, seal: str | None) -> Iterator[Callable[[], Chain]]:
    """Check the chain, a long one on another core. Yield a function that waits for the result.

    A fault in the chain is raised in place of any error inside, since it may be the cause.
    """
    if archive.length() < _LEAST_APART:
        chain = check_chain(archive, seal)
        yield lambda: chain
        return
    with process_pool(1) as pool:
        checking = pool.submit(_check_file, archive.path.absolute(), seal)
        try:
            yield checking.result
        except Exception:
            checking.result()
            raise


def _check_file(path: Path, seal: str | None) -> Chain:
    with Reader(path) as archive:
        return check_chain(archive, seal)


def check_chain(archive: Reader, seal: str | None = None) -> Chain:
    """Raise ArchiveError at the first fault, or if `seal` is not the hash of an entry."""
    # Entries are checked in a scan and later looked up by number. Only a sound file agrees.
    archive.require_sound()
    last, reached = None, False
    later: Counter[str] = Counter()
    blobs: set[str] = set()
    withheld = 0
    for last in archive.entries(exact=True):
        later[last.kind] += reached
        reached = reached or last.hash == seal
        if last.payload is None:
            raise archive.damaged(f"the payload of entry {last.seq} was removed")
        withheld += last.withheld
        for hash in set(last.blobs) - blobs:
            try:
                if hash not in archive.omitted:
                    archive.blob(hash)
            except ArchiveError as error:
                raise ArchiveError(f"{error} It belongs to entry {last.seq}.") from None
            blobs.add(hash)
    if last is None:
        raise archive.damaged("it has no entries")
    if strays := {row.hash for row in archive.rows(select(BLOBS.c.hash))} - blobs:
        raise archive.damaged(f"blob {min(map(str, strays))} belongs to no entry")
    if seal and not reached:
        raise ArchiveError(
            f"No entry of {archive.path} has the seal {seal}. Entries were removed or rewritten, "
            "or the seal is another study's."
        )
    return Chain(
        seal=last.hash, entries=last.seq, blobs=len(blobs), withheld=withheld, later=+later
    )
