"""What Audit and Checkout have in common. It only connects the other parts."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, Generic, TypeVar, cast

from answerprobe.lifecycle.library import AnyPath, BaseStudy, optional_path
from answerprobe.lifecycle.method import BundleOptions
from answerprobe.lifecycle.outputs import Format
from answerprobe.lifecycle.study import OpenStudy
from answerprobe.records import Record
from answerprobe.shopping.method import OwnState
from answerprobe.shopping.setup import ShoppingSetup

Findings = TypeVar("Findings", bound=Record)


class ShoppingStudy(BaseStudy[OwnState, ShoppingSetup[Any]], Generic[OwnState, Findings]):
    def __init__(self, opened: OpenStudy[OwnState, ShoppingSetup[Any]]) -> None:
        """Scripts use `load` or `open`."""
        self._opened = opened

    def amend(
        self, file: AnyPath | None = None, *, reason: str | None = None, dry_run: bool = False
    ) -> tuple[str, ...]:
        """Amend the plan by a file, or with a `reason` by its edits. Return the changes."""
        proposal = self._opened.propose(optional_path(file), reason)
        if not dry_run:
            self._opened.amend(proposal)
        return proposal.changes

    def findings(self, *, private: bool = False) -> Findings:
        with self._opened.reading() as state:
            return cast(Findings, self._opened.outputs(state, private).findings())

    def rows(self, table: str, *, private: bool = False) -> Iterator[dict[str, Any]]:
        """Yield the rows that `export` writes."""
        with self._opened.reading() as state:
            yield from self._opened.outputs(state, private).table(table)

    def report(self, format: Format = "text", *, private: bool = False) -> str:
        with self._opened.reading() as state:
            return self._opened.outputs(state, private).report(format)

    def bundle(self, path: AnyPath, *, private: bool = False, with_files: bool = False) -> str:
        """Write a zip file for reviewers, and return its seal."""
        options = BundleOptions(private=private, with_files=with_files)
        return self._opened.bundle(Path(path), options).seal
