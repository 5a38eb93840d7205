"""Questions in a terminal. Each answer is on disk before the next question is asked."""

import json
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Protocol, TypeVar

from answerprobe.rendering.layout import wrapped
from answerprobe.shopping.cart import folded
from answerprobe.terminal import one_line

Value = TypeVar("Value")
BACK, UNKNOWN, END = "<", "?", "."
_UNFINISHED = " (unfinished)"


class Terminal(Protocol):
    def say(self, text: str) -> None: ...

    def read(self, prompt: str) -> str: ...


class AgainError(Exception):
    """An answer was taken back, so the questions start over. The other answers are kept."""


class Dialogue:
    """The same questions are put again after any change, and only the open ones are shown."""

    def __init__(self, terminal: Terminal, path: Path, answers: Mapping[str, str]) -> None:
        self._terminal, self._path = terminal, path
        self.answers = dict(answers)
        self.resumed = False
        with suppress(FileNotFoundError, ValueError, AttributeError):
            saved = json.loads(path.read_bytes())
            self.answers, self.resumed = {key: str(text) for key, text in saved.items()}, True
        self._former: dict[str, str] = {}
        self._asked: dict[str, str] = {}
        self._notices: list[str] = []

    def start(self) -> None:
        self._asked, self._notices = {}, []

    def notice(self, text: str) -> None:
        """Say `text` before the next question, unless that is answered already."""
        self._notices.append(text)

    def ask(
        self,
        key: str,
        question: str,
        read: Callable[[str], Value],
        default: str | None = None,
        *,
        lines: bool = False,
    ) -> Value:
        """`read` raises ValueError to ask again. A default of "" makes the answer optional."""
        notices, self._notices = self._notices, []
        while True:
            if key not in self.answers:
                while notices:
                    self._terminal.say(notices.pop(0))
                self.answers[key] = self._typed(key, question, default, lines)
            try:
                value = read(self.answers[key])
            except ValueError as error:
                del self.answers[key]
                self._terminal.say(f"  ! {error}")
                continue
            self._asked[key] = question
            self._former.pop(key, None)
            self._save()
            return value

    def maybe(
        self, key: str, question: str, read: Callable[[str], Value], default: str | None = None
    ) -> Value | None:
        """Ask for something that the evidence may not show."""
        return self.ask(key, question, lambda t: None if t == UNKNOWN else read(t), default)

    def choose(self, key: str, question: str, options: Mapping[str, str]) -> str:
        """Take an option's number, or its name."""
        listed = (wrapped(text, f"  {n}  ") for n, text in enumerate(options.values(), 1))
        self.notice("\n".join(listed))

        def chosen(typed: str) -> str:
            for number, name in enumerate(options, 1):
                if folded(typed) in (str(number), folded(name), folded(options[name])):
                    self.answers[key] = name
                    return name
            raise ValueError(f"Type a number from 1 to {len(options)}.")

        return self.ask(key, question, chosen)

    def take_back(self, *keys: str, offer: bool = True) -> AgainError:
        for key in keys:
            former = self.answers.pop(key)
            self._former |= {key: former} if offer else {}
        self._save()
        return AgainError()

    def confirm(self) -> None:
        """List the answers, and return once the tester accepts them."""
        keys = list(self._asked)
        self._terminal.say("\nYour answers")
        for number, (key, question) in enumerate(self._asked.items(), 1):
            short = one_line(question.partition(" (")[0], 52)
            self._terminal.say(f"  {number:>2}  {short:<52}  {one_line(self.answers[key], 36)}")
        while True:
            typed = self._terminal.read("Record it (y), or change an answer (its number): ").strip()
            if typed.lower() in ("y", "yes"):
                return
            if typed == BACK or typed in map(str, range(1, len(keys) + 1)):
                raise self.take_back(keys[-1 if typed == BACK else int(typed) - 1])

    def discard(self) -> None:
        self._path.unlink(missing_ok=True)
        with suppress(OSError):
            self._path.parent.rmdir()

    def _typed(self, key: str, question: str, default: str | None, lines: bool) -> str:
        if key + _UNFINISHED in self.answers:
            self._terminal.say(f"{question}\n{self.answers[key + _UNFINISHED]}")
            return self._rest(key)
        optional, default = default == "", self._former.get(key, default)
        shown = f" [{one_line(default, 40)}]" if default else ""
        colon = "" if question.endswith("?") and not shown else ":"
        while True:
            typed = self._terminal.read(f"{question}{shown}{colon} ").strip()
            if typed == BACK and self._asked:
                raise self.take_back(list(self._asked)[-1])
            if lines and typed not in ("", END, BACK):
                self.answers[key + _UNFINISHED] = typed
                return self._rest(key)
            if optional and typed == END:
                return ""
            if typed not in (BACK, END) and (typed or default is not None):
                return typed or default or ""

    def _rest(self, key: str) -> str:
        while True:
            self._save()
            if (line := self._terminal.read("")).strip() == END:
                return self.answers.pop(key + _UNFINISHED).strip()
            self.answers[key + _UNFINISHED] += f"\n{line}"

    def _save(self) -> None:
        self._path.parent.mkdir(exist_ok=True)
        partial = self._path.with_suffix(".partial")
        partial.write_text(json.dumps(self.answers, indent=1), "utf-8")
        partial.replace(self._path)
