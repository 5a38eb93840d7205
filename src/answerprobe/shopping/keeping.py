"""Open a shopping study's books, and hold its files to the plan in force."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from answerprobe.archive import Writer
from answerprobe.calling.keys import Scrubber
from answerprobe.lifecycle.compare import Outline, require_same, require_same_rules, with_edits
from answerprobe.lifecycle.folder import require_files
from answerprobe.lifecycle.freeze import registration_draft
from answerprobe.lifecycle.opening import registered_archive
from answerprobe.shopping.method import Method, OwnBooks
from answerprobe.shopping.plans import Plan
from answerprobe.shopping.setup import Setup
from answerprobe.shopping.state import Books


@contextmanager
def reading(method: Method[Any, OwnBooks], path: Path, study: Path | None) -> Iterator[OwnBooks]:
    with registered_archive(path) as archive:
        yield method.books(archive, study).catch_up()


@contextmanager
def writing(method: Method[Plan, OwnBooks], setup: Setup[Plan]) -> Iterator[OwnBooks]:
    """Yield the books, locked, once the study is registered and its files say what is in force."""
    with Writer(setup.archive) as archive:
        if next(archive.entries(), None) is None:
            plan, files = setup.plan.payload(), scrubbed(setup.files)
            registration = registration_draft(method.books.METHOD, plan, files, method.rules, {})
            archive.append([registration, *method.registered_with(setup)])
        books = method.books(archive, setup.path).catch_up()
        require_in_force(setup, books)
        require_same_rules(str(setup.path), books.rules, method.rules)
        books.append(list(method.pending(books)))
        yield books


def scrubbed(files: dict[str, bytes]) -> dict[str, bytes]:
    scrub = Scrubber(())
    return {path: scrub(content) for path, content in files.items()}


def require_in_force(setup: Setup[Plan], books: Books[Plan]) -> None:
    require_amendment_files(setup, books)
    require_unedited(setup, books, books.plan)


def require_amendment_files(setup: Setup[Plan], books: Books[Plan]) -> None:
    require_files(books.archive, setup.amendments, books.amendment_files)


def edited_outline(setup: Setup[Plan], books: Books[Plan]) -> Outline:
    """Return the plan in force with what its author has edited since it came into force."""
    written = books.amendment_entries[-1].written if books.amendments else None
    before = books.plan_of(written) if written else books.plan
    return with_edits(books.plan.outline(), before.outline(), setup.plan.outline())


def require_unedited(setup: Setup[Plan], books: Books[Plan], plan: Plan) -> None:
    """Edits may only be those that `plan`, the one in force or a proposed one, has too."""
    edited = with_edits(plan.outline(), books.plan.outline(), edited_outline(setup, books))
    name, amended = str(setup.path), bool(books.amendments)
    require_same(plan.outline(), edited, name, books.registered_at, amended=amended)
