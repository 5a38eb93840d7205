"""Find out, before any run, what would keep an agent from starting."""

import shutil
import sys
from pathlib import Path

from answerprobe.calling.keys import key_problem
from answerprobe.calling.models import misfit
from answerprobe.calling.settings import Assistant, Collection, assistant_mistakes
from answerprobe.providers import route_for
from answerprobe.shopping.checkout.agents.talk import SYSTEM
from answerprobe.shopping.checkout.contract.agents import CommandAgent, ModelAgent


def problem(agent: ModelAgent | CommandAgent, folder: Path) -> str | None:
    """`folder` is that of the study file."""
    return _model_problem(agent) if isinstance(agent, ModelAgent) else _no_program(agent, folder)


def as_assistant(agent: ModelAgent) -> Assistant:
    shared = agent.model_dump(include=set(Assistant.model_fields))
    return Assistant(**shared, search=False, system=SYSTEM)


def program_of(agent: CommandAgent, folder: Path) -> str | None:
    name = agent.command[0].replace("{python}", sys.executable)
    return shutil.which(name if Path(name).name == name else folder.absolute() / name)


def _model_problem(agent: ModelAgent) -> str | None:
    assistant = as_assistant(agent)
    for field, message in assistant_mistakes(assistant, Collection()):
        return f"{field}: {message}"
    route = route_for(agent.model)
    assert route is not None
    return misfit(assistant) or key_problem(route, assistant.connection(Collection()))


def _no_program(agent: CommandAgent, folder: Path) -> str | None:
    name, *arguments = agent.command
    if program_of(agent, folder) is None:
        hint = '; no shell reads it, so list its words, as in ["node", "agent.js"]' * (" " in name)
        return f'command: there is no program "{name}"{hint}'
    script = arguments[0] if arguments else ""
    if script.endswith((".py", ".js")) and not (folder / script).is_file():
        return f'command: there is no file "{script}" beside the study'
    return None
