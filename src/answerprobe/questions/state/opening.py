"""Open an archive for reading, with its ledger."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from answerprobe.archive import Reader
from answerprobe.lifecycle.opening import NotRegisteredError, registered_archive
from answerprobe.questions.state.entries import require_well_formed
from answerprobe.questions.state.study import Ledger


@contextmanager
def reading(path: Path) -> Iterator[tuple[Reader, Ledger]]:
    with registered_archive(path) as archive:
        ledger = Ledger.begin(archive)
        if ledger is None:
            raise NotRegisteredError(path)
        try:
            yield archive, ledger.catch_up(archive)
        except (TypeError, LookupError, ValueError, AttributeError):
            require_well_formed(archive)  # if it is, the fault is ours and must show as such
            raise
