"""Study, question set and reference files become one frozen Plan."""

from answerprobe.plan.assemble import Setup
from answerprobe.plan.files import archive_of, setup_from_code, setup_from_file
from answerprobe.plan.model import Plan
from answerprobe.plan.settings import Assistant, Collection, Connection, Price, RunSettings
from answerprobe.plan.slots import in_asking_order, slots_of

__all__ = [
    "Assistant",
    "Collection",
    "Connection",
    "Plan",
    "Price",
    "RunSettings",
    "Setup",
    "archive_of",
    "in_asking_order",
    "setup_from_code",
    "setup_from_file",
    "slots_of",
]
