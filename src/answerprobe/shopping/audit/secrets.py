"""The file beside a study that holds what must not be published."""

from pathlib import Path
from typing import Annotated

from pydantic import BeforeValidator, Field, StringConstraints

from answerprobe.inputs.mistakes import Mistakes
from answerprobe.inputs.toml import composed, read_study
from answerprobe.records import Record, Text, listed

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
    secrets = mistakes.parse(Secrets, composed(read_study(path)[1]), str(path))
    mistakes.raise_any(str(path))
    assert secrets is not None
    return secrets
