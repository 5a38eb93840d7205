"""The file beside a study that holds what must not be published."""

from pathlib import Path
from typing import Annotated

from pydantic import BeforeValidator, Field, StringConstraints

from answerprobe.errors import InputError
from answerprobe.inputs.mistakes import Mistakes
from answerprobe.inputs.toml import composed, read_named
from answerprobe.records import Record, Text, listed
from answerprobe.shopping.audit.plan import AuditPlan
from answerprobe.shopping.setup import ShoppingSetup

SUFFIX = ".private.toml"


class Secrets(Record):
    seed: Annotated[Text, StringConstraints(min_length=16)] | None = None
    """Read once, at registration. A shorter one could be guessed from its hash."""
    strings: Annotated[tuple[Text, ...], BeforeValidator(listed)] = ()
    allowed: Annotated[tuple[Text, ...], BeforeValidator(listed)] = ()
    """Private strings and amounts that may stand in the plan, a reason or a reply all the same."""
    accounts: dict[str, Text] = Field(default_factory=dict)
    """For each agent's id, the account that its app must show."""

    @property
    def hidden(self) -> tuple[str, ...]:
        return (*self.strings, *self.accounts.values())


def read_secrets(study_file: Path | None) -> Secrets:
    if not study_file or not (path := study_file.with_suffix(SUFFIX)).exists():
        return Secrets()
    mistakes = Mistakes()
    secrets = mistakes.parse(Secrets, composed(read_named(path)[1]), str(path))
    mistakes.raise_any(str(path))
    assert secrets is not None
    return secrets


def require_sound_secrets(setup: ShoppingSetup[AuditPlan]) -> None:
    known, place = read_secrets(setup.path), setup.path.with_suffix(SUFFIX)
    if unknown := known.accounts.keys() - {agent.id for agent in setup.plan.agents}:
        raise InputError(f"{place}: accounts: the study has no agent {min(unknown)}.")
    text = setup.files[setup.path.name].decode(errors="replace").casefold()
    if known.seed and known.seed.casefold() in text:
        raise InputError(f"{setup.path} is published, and holds the seed. Remove it from there.")
