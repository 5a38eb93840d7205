"""What a method does for `init`, `check` and `run`, whose steps are its own."""

import re
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

from answerprobe.errors import InputError
from answerprobe.lifecycle.method import Method
from answerprobe.lifecycle.study import OpenStudy
from answerprobe.terminal import say


@dataclass(frozen=True, kw_only=True)
class InitOptions:
    model: str | None = None
    judge: str | None = None
    api_base: str | None = None
    table: Path | None = None
    """The user's sheet or benchmark. The options below say how to read it."""
    subject: str | None = None
    question: str | None = None
    answer: str | None = None
    language: str | None = None


@dataclass(frozen=True, kw_only=True)
class RunOptions:
    retry_failed: bool = False
    new_round: bool = False
    strict: bool = False
    pilot: int | None = None


@dataclass(frozen=True, kw_only=True)
class RunSummary:
    """How a command that adds results ended."""

    report: str
    advice: Sequence[str] = ()
    succeeded: bool = True


class Commands(ABC):
    method: ClassVar[Method[Any, Any]]
    FIRST: ClassVar[str] = "run"
    """The command with which to try a new study."""

    @abstractmethod
    def starter(self, name: str, options: InitOptions) -> dict[str, str]:
        """Return the files of a new study, by path. The first is the study file."""

    @abstractmethod
    def check(self, study: OpenStudy[Any, Any], state: Any) -> str:
        """Say what a run would do, or raise an InputError. A new study has no `state`."""

    @abstractmethod
    def run(self, study: OpenStudy[Any, Any], options: RunOptions) -> RunSummary: ...

    def init(self, folder: Path, options: InitOptions) -> Path:
        """Write a study that is named after `folder`, replacing no file, and return its path."""
        name = re.sub(r"[^\w-]+", "-", folder.resolve().name).strip("-") or "study"
        texts = {folder / path: text for path, text in self.starter(name, options).items()}
        if (ignore := folder / ".gitignore").exists() and (lines := texts.pop(ignore, None)):
            say(f"{ignore} is left as it is. Add these lines to it:\n{lines}")
        if taken := [str(path) for path in texts if path.exists()]:
            raise InputError(
                f"Nothing was written, because there is already {' and '.join(taken)}."
            )
        for each in (folder / "archive", folder / "amendments", *(path.parent for path in texts)):
            each.mkdir(parents=True, exist_ok=True)
        for path, text in texts.items():
            path.write_text(text, "utf-8")
        return next(iter(texts))
