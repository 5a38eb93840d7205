"""The table of methods. Each is loaded only for a study of its own."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from answerprobe.lifecycle.commands import Commands

MODULES = {
    "answers": "answerprobe.questions.commands",
    "audit": "answerprobe.shopping.audit.commands",
    "checkout": "answerprobe.shopping.checkout.commands",
}


def commands_of(method: str) -> "Commands":
    commands: Commands = import_module(MODULES[method]).COMMANDS
    return commands
