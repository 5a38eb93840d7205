"""Open an archive for reading, with its ledger."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from answerprobe.archive import Reader
from answerprobe.errors import InputError
from answerprobe.ledger.entries import require_well_formed
from answerprobe.ledger.study import Ledger


class NotRegisteredError(InputError):
    def __init__(self, path: Path) -> None:
        super().__init__(f"Nothing is registered in {path} yet. Register or run the study first.")


@contextmanager
def reading(path: Path) -> Iterator[tuple[Reader, Ledger]]:
    # A command that was killed at its very start leaves an empty file, or empty tables.
    if not path.is_file() or not path.stat().st_size:
        raise NotRegisteredError(path)
    with Reader(path) as archive:
        ledger = Ledger.begin(archive)
        if ledger is None:
            raise NotRegisteredError(path)
        try:
            yield archive, ledger.catch_up(archive)
        except (TypeError, LookupError, ValueError, AttributeError):
            require_well_formed(archive)  # if it is, the fault is ours and must show as such
            raise
