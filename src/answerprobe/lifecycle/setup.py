"""A study as its author has it now: its file, and where its archive and amendments lie."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, Generic, Self
from urllib.parse import urlsplit

from pydantic import AfterValidator

from answerprobe.calling.settings import Connection
from answerprobe.errors import InputError
from answerprobe.inputs.toml import as_path, read_named
from answerprobe.lifecycle.plans import AnyPlan
from answerprobe.records import Text

METHODS = {
    "answers": "a question study, which `answerprobe run` asks and answerprobe.Study opens",
    "audit": "an audit, which `answerprobe audit` keeps and answerprobe.shopping.Audit opens",
    "checkout": (
        "a checkout study, which `answerprobe run` runs and answerprobe.shopping.Checkout opens"
    ),
}


@dataclass(frozen=True)
class StudyFile:
    """A study file that is valid TOML and names a method. It may have other mistakes."""

    path: Path
    content: bytes
    data: dict[str, Any]
    method: str

    @classmethod
    def read(cls, path: Path) -> Self:
        content, data = read_named(path)
        # Two methods have tasks, so such a file must name its own.
        method = str(data.get("method", "" if "tasks" in data else "answers")).strip().lower()
        if method not in METHODS:
            raise InputError(f"{path}: method: must be one of {', '.join(METHODS)}.")
        return cls(path, content, data, method)

    @property
    def archive(self) -> Path:
        if "name" not in self.data:
            raise InputError(f"{self.path}: name: is missing; is this a study file?")
        name, named = str(self.data["name"]), str(self.data.get("archive", ""))
        return archive_path(self.path.parent, name, named)


@dataclass(frozen=True, kw_only=True)
class BaseSetup(Generic[AnyPlan]):
    """A study without mistakes. Amendment files may have moved the plan in force on from it."""

    name: str
    """What to call it in a message: its file, if it has one."""
    plan: AnyPlan
    archive: Path
    amendments: Path
    """The folder for amendment files."""
    files: dict[str, bytes] = field(default_factory=dict)
    timestamp_authority: str | None = None
    """It is not registered, so it can change without an amendment."""

    @property
    def connections(self) -> Sequence[Connection]:
        """Those whose keys must stay out of the archive, beside each provider's usual key."""
        return ()


def require_method(path: Path, found: str, wanted: str) -> None:
    if found != wanted:
        raise InputError(f"This works on the method {wanted}, but {path} is {METHODS[found]}.")


def archive_path(folder: Path, name: str, named: str | None) -> Path:
    return (folder / as_path(named or f"archive/{name.strip()}.sqlite")).resolve()


def amendments_path(folder: Path, name: str, named: str | None) -> Path:
    return (folder / as_path(named or f"amendments/{name}")).resolve()


def _file_name(name: str) -> str:
    if re.search(r'[\x00-\x1f/\\:*?"<>|]', name) or len(name.encode()) > 200:
        raise ValueError('names the archive, so it must be short and free of / \\ : * ? " < > |')
    return name


def authority_url(url: str) -> str:
    parts = urlsplit(url := url.strip())
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
        raise ValueError('must be an address such as "https://tsa.example/"')
    if "@" in parts.netloc:
        raise ValueError("must hold no user name or password")
    return url


StudyName = Annotated[Text, AfterValidator(_file_name)]
AuthorityUrl = Annotated[Text, AfterValidator(authority_url)]
