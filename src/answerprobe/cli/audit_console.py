"""What the audit's commands share: loading the study, and the tester's terminal."""

import sys
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from answerprobe.cli.console import write
from answerprobe.cli.opening import open_study
from answerprobe.terminal import escaped, say

if TYPE_CHECKING:
    from answerprobe.lifecycle.study import OpenStudy
    from answerprobe.shopping.audit.run_findings import RunFindings
    from answerprobe.shopping.audit.study import Audit

run_argument = click.argument("run")


def loaded(study: Path, *, register: bool = True) -> "Audit":
    return as_audit(open_study(study, "audit"), register=register)


def as_audit(opened: "OpenStudy[Any, Any]", *, register: bool = True) -> "Audit":
    from answerprobe.shopping import Audit

    audit = Audit(opened)
    new = not opened.setup.archive.exists()
    if new and not register:
        say("The plan is not registered yet. Do that before any run: answerprobe register STUDY")
    elif register:
        seal = audit.register()
        if new:
            say(f"The plan is now registered. Publish this seal before you begin:\n{seal}\n")
    return audit


def show(run: "RunFindings") -> None:
    from answerprobe.shopping.audit.status import run_text

    write([run_text(run)])


class Keyboard:
    def __init__(self) -> None:
        with suppress(ImportError):
            import_module("readline")  # gives input() arrow keys, and pasted lines of any length

    def say(self, text: str) -> None:
        say(text)

    def read(self, prompt: str) -> str:
        try:
            if sys.stdin.isatty() and sys.stdout.isatty():
                line = input(escaped(prompt))
            else:
                click.echo(escaped(prompt), nl=False, err=True)
                line = input()
        except (EOFError, KeyboardInterrupt, UnicodeDecodeError):
            say("\nStopped. Your answers are saved, and the same command goes on from there.")
            raise SystemExit(1) from None
        return line.encode(errors="replace").decode()
