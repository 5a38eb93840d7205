"""Freeze a plan, compare it with a later one, and amend it. The plan is any method's JSON data."""

from answerprobe.registration.amend import Amendment, amendment_draft
from answerprobe.registration.compare import Outline, differences, with_edits
from answerprobe.registration.folder import file_faults, restore_files
from answerprobe.registration.freeze import RegisteredFile, Registration, registration_draft

__all__ = [
    "Amendment",
    "Outline",
    "RegisteredFile",
    "Registration",
    "amendment_draft",
    "differences",
    "file_faults",
    "registration_draft",
    "restore_files",
    "with_edits",
]
