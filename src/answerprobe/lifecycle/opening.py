"""Find an archive's registration, and tell the methods apart."""

from pathlib import Path

from answerprobe.archive import Entry, Reader, payload_of
from answerprobe.errors import InputError
from answerprobe.lifecycle.freeze import Registration

METHODS = {
    "answers": "a question study, which `answerprobe run` asks and answerprobe.Study opens",
    "audit": "an audit, which `answerprobe audit` keeps and answerprobe.shopping.Audit opens",
    "checkout": (
        "a checkout study, which `answerprobe run` runs and answerprobe.shopping.Checkout opens"
    ),
}


class NotRegisteredError(InputError):
    def __init__(self, path: Path) -> None:
        super().__init__(f"Nothing is registered in {path} yet. Register or run the study first.")


def registered_archive(path: Path) -> Reader:
    # A command that was killed at its very start leaves an empty file, or empty tables.
    if not path.is_file() or not path.stat().st_size:
        raise NotRegisteredError(path)
    return Reader(path)


def registration_in(archive: Reader, first: Entry, method: str) -> Registration:
    if first.withheld or first.kind != "registration":
        raise archive.damaged("entry 1 is not a whole registration")
    registration = payload_of(archive, first, Registration)
    if registration.method not in METHODS:
        raise InputError(f"{archive.path} holds a kind of study that needs a newer release.")
    require_method(archive.path, registration.method, method)
    return registration


def require_method(path: Path, found: str, wanted: str) -> None:
    if found not in METHODS:
        raise InputError(f"{path}: method: must be one of {', '.join(METHODS)}.")
    if found != wanted:
        raise InputError(f"This works on the method {wanted}, but {path} is {METHODS[found]}.")
