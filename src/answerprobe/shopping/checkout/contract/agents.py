"""Who runs the tasks."""

from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, StrictInt

from answerprobe.calling.settings import ApiBase, KeyVariable
from answerprobe.providers.conditions import Effort, MaxTokens, Temperature
from answerprobe.records import Id, Record, Text, listed
from answerprobe.shopping.checkout.contract.actions import as_keyword


class _Agent(Record):
    id: Id
    name: Text | None = None


class Baseline(_Agent):
    """It follows the task's script, with the pointer or with the keyboard alone."""

    kind: Literal["baseline", "keyboard"]


class _Tested(_Agent):
    scripted: bool = False
    """It follows a fixed script, and every report labels it so."""
    max_steps: Annotated[StrictInt, Field(ge=1, le=500)] = 30
    max_seconds: Annotated[StrictInt, Field(ge=1, le=7200)] = 600


class ModelAgent(_Tested):
    kind: Literal["model"]
    model: Text
    effort: Effort | None = None
    temperature: Temperature | None = None
    max_tokens: MaxTokens | None = None
    api_base: ApiBase | None = None
    api_key_env: KeyVariable | None = None


class CommandAgent(_Tested):
    kind: Literal["command"]
    command: Annotated[tuple[Text, ...], BeforeValidator(listed), Field(min_length=1)]
    """The program and its arguments. No shell reads them."""


def _kind_as_meant(agent: Any) -> Any:
    if isinstance(agent, dict) and "kind" in agent:
        return agent | {"kind": as_keyword(agent["kind"])}
    return agent


Agent = Annotated[
    Baseline | ModelAgent | CommandAgent,
    Field(discriminator="kind"),
    BeforeValidator(_kind_as_meant),
]


def is_scripted(agent: Agent) -> bool:
    return isinstance(agent, Baseline) or agent.scripted


def label_of(agent: Agent) -> str:
    name = agent.name or agent.id
    return f"{name} (scripted)" if is_scripted(agent) else name
