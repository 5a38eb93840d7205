"""The pilots that a registration lists."""

from datetime import datetime
from decimal import Decimal

from answerprobe.records import Record
from answerprobe.terminal import counted


class ListedPilot(Record):
    """A trial run in an archive of its own, as it stood when the study was registered."""

    number: int
    at: datetime
    calls: int
    """Planned for each assistant."""
    answers: int
    """Those that came in, from all assistants."""
    dollars: Decimal
    seal: str

    def __str__(self) -> str:
        return (
            f"on {self.at:%Y-%m-%d}, {counted(self.calls, 'call')} for each assistant and "
            f"{counted(self.answers, 'answer')} in all, with the seal {self.seal}"
        )
