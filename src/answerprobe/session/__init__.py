"""The steps that write to a study's archive, in the order in which the method allows them."""

from answerprobe.session.amending import Amending, restore_amendments
from answerprobe.session.in_force import in_force, require_amendment_files
from answerprobe.session.opinions import adjudicate, record_reviews
from answerprobe.session.steps import Run, Session

__all__ = [
    "Amending",
    "Run",
    "Session",
    "adjudicate",
    "in_force",
    "record_reviews",
    "require_amendment_files",
    "restore_amendments",
]
