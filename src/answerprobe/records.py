"""What every record shares."""

from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, StringConstraints

Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
Id = Annotated[str, StringConstraints(strip_whitespace=True, pattern=r"^\w[\w.:-]*$")]


class Record(BaseModel):
    """A frozen value that rejects unknown keys."""

    # Inputs stay out of error messages because a misplaced key may be among them.
    model_config = ConfigDict(
        frozen=True, extra="forbid", hide_input_in_errors=True, defer_build=True
    )

    def payload(self) -> dict[str, Any]:
        """Return the record as JSON data. Unset options are left out, so new ones change none."""
        return self.model_dump(mode="json", exclude_none=True)


def listed(value: object) -> object:
    """Let a single item stand for a list of one."""
    return [value] if isinstance(value, str | dict | BaseModel) else value
