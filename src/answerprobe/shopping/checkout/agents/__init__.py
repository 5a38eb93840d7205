"""The agents under test: a model that reads the accessibility tree, or any outside command."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from answerprobe.shopping.checkout.agents.readiness import problem
from answerprobe.shopping.checkout.contract.agents import CommandAgent, ModelAgent

if TYPE_CHECKING:
    from answerprobe.shopping.checkout.driving.session import Session

__all__ = ["drive", "prepare", "problem"]


def prepare(agent: ModelAgent | CommandAgent, say: Callable[[str], None]) -> None:
    """Load what is slow to load, so that it is no part of a run's time."""
    if isinstance(agent, ModelAgent):
        from answerprobe.shopping.checkout.agents.calling import rehearse

        rehearse(agent, say)


def drive(session: "Session", agent: ModelAgent | CommandAgent) -> None:
    if isinstance(agent, ModelAgent):
        from answerprobe.shopping.checkout.agents.model import drive_model

        drive_model(session, agent)
    else:
        from answerprobe.shopping.checkout.agents.command import drive_command

        drive_command(session, agent)
