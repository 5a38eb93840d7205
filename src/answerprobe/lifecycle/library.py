"""What the library's classes for all three methods have in common."""

from os import PathLike
from pathlib import Path
from typing import Generic, Self

from answerprobe.lifecycle.method import AnySetup, Method
from answerprobe.lifecycle.state import Stamped, State, registered_archive
from answerprobe.lifecycle.study import OpenStudy
from answerprobe.lifecycle.verification import Verification

AnyPath = str | PathLike[str]


class BaseStudy(Generic[State, AnySetup]):
    """A plan and its archive. Methods that read go by the archive alone, and never change it."""

    _method: Method[State, AnySetup]
    _opened: OpenStudy[State, AnySetup]

    @classmethod
    def load(cls, path: AnyPath) -> Self:
        """Read a study file. An InputError lists all of its mistakes."""
        study = cls.__new__(cls)
        study._opened = OpenStudy.load(study._method, Path(path))
        return study

    @classmethod
    def open(cls, archive: AnyPath) -> Self:
        """Open an archive alone, or a bundle, for reading."""
        study, path = cls.__new__(cls), Path(archive).absolute()
        with registered_archive(path) as opened:
            study._method.state(opened)
        study._opened = OpenStudy(study._method, path)
        return study

    @property
    def archive(self) -> Path:
        return self._opened.archive

    def register(self) -> str:
        """Freeze the plan, unless it is frozen already, and return the registration's seal."""
        return self._opened.register()

    def timestamp(self, authority: str | None = None) -> Stamped:
        """Archive an RFC 3161 token for the newest seal, by default from the study's authority."""
        return self._opened.timestamp(authority)

    def verify(
        self,
        seal: str | None = None,
        *,
        report: AnyPath | None = None,
        roots: AnyPath | None = None,
    ) -> Verification:
        """Check the chain and derive the figures again. Raise ArchiveError if they do not hold.

        `roots` is a PEM file of the certificates to trust for timestamps, in place of Mozilla's.
        """
        return self._opened.verify(seal, optional_path(report), optional_path(roots))


def optional_path(path: AnyPath | None) -> Path | None:
    return None if path is None else Path(path)
