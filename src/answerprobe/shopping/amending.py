"""Amend a shopping study: work out the effect first, then archive it."""

from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from answerprobe.archive import Writer
from answerprobe.errors import ArchiveError, InputError
from answerprobe.inputs.mistakes import Mistakes
from answerprobe.lifecycle.amend import amendment_draft
from answerprobe.lifecycle.folder import dated_file, restore_files
from answerprobe.shopping import keeping
from answerprobe.shopping.amendment_files import dated_content, read_amendment
from answerprobe.shopping.method import Method
from answerprobe.shopping.setup import Setup, plan_with_files


class Amending:
    """An amendment that fits the study. Making one writes nothing."""

    def __init__(
        self, method: Method[Any, Any], setup: Setup[Any], file: Path | None, reason: str | None
    ) -> None:
        """Take it from `file`, or else from the edits to the study's files, with a `reason`."""
        self._method, self._setup, self._files = method, setup, dict(setup.files)
        place, model = str(file or setup.path), type(setup.plan)
        with keeping.reading(method, setup.archive, setup.path) as books:
            keeping.require_amendment_files(setup, books)
            self._seal, newer_rules = books.seal, books.rules != method.rules
            if file:
                typed, data, self._files[file.name] = read_amendment(file, books.plan)
                if newer_rules and not typed.rules:
                    raise InputError(
                        f'{file}: this release has newer rules; add rules = "current".'
                    )
                reason = typed.reason
            else:
                data = model.data_of(keeping.edited_outline(setup, books))
                data.pop("files", None)
            if not (reason and reason.strip()):
                raise InputError("An amendment needs a reason.")
            self._reason = reason.strip().encode(errors="replace").decode()
            self._plan, named = plan_with_files(model, data, setup.path.parent, place, Mistakes())
            self._files |= named
            if file:
                keeping.require_unedited(setup, books, self._plan)
            if self._plan.name != books.plan.name:
                raise InputError(
                    f"{place}: name: cannot be amended, since folders are named by it."
                )
            self.changes: tuple[str, ...] = books.changes_to(self._plan, method.rules)
            if not self.changes:
                raise InputError(f"{place} changes nothing in the plan in force.")
            self.effect = list(method.effect(books, self._plan))
            self.seen: int = books.results_seen()

    def commit(self) -> tuple[Path, str]:
        """Archive the amendment, write its file and score again. Return the file and the seal."""
        method, setup, plan = self._method, self._setup, self._plan
        now = datetime.now(UTC).replace(microsecond=0)
        with Writer(setup.archive) as archive:
            books = method.books(archive, setup.path).catch_up()
            if books.seal != self._seal:
                raise ArchiveError(f"{archive.path} grew meanwhile. Try the amendment again.")
            dated = dated_file(setup.amendments, len(books.plans), now)
            about: dict[str, Any] = {"reason": self._reason, "seen": self.seen}
            outlines, newer = (books.plan.outline(), plan.outline()), books.rules != method.rules
            draft = amendment_draft(
                (dated.name, dated_content(*outlines, at=now, newer_rules=newer, **about)),
                keeping.scrubbed(self._files),
                plan=plan.payload(),
                written=None if setup.plan == plan else setup.plan.payload(),
                rules=method.rules,
                **about,
            )
            books.append([draft])
            books.append(list(method.pending(books)))
            restore_files(archive, setup.amendments, books.amendment_files)
        return dated, books.amendments[-1].seal


def restore_amendments(method: Method[Any, Any], setup: Setup[Any]) -> list[Path]:
    """Write the amendment files that are missing, and return their paths."""
    with keeping.reading(method, setup.archive, setup.path) as books:
        written = restore_files(books.archive, setup.amendments, books.amendment_files)
        keeping.require_amendment_files(setup, books)
    return written
