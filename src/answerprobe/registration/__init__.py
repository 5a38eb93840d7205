"""Freeze a plan, compare it with a later one, and amend it. The plan is any method's JSON data."""

from answerprobe.registration.amend import Amendment, amendment_draft
from answerprobe.registration.compare import (
    Outline,
    differences,
    require_same,
    require_same_rules,
    with_edits,
)
from answerprobe.registration.folder import dated_file, require_files, restore_files
from answerprobe.registration.freeze import RegisteredFile, Registration, registration_draft
from answerprobe.registration.opening import (
    METHODS,
    NotRegisteredError,
    registered_archive,
    registration_in,
    require_method,
)

__all__ = [
    "METHODS",
    "Amendment",
    "NotRegisteredError",
    "Outline",
    "RegisteredFile",
    "Registration",
    "amendment_draft",
    "dated_file",
    "differences",
    "registered_archive",
    "registration_draft",
    "registration_in",
    "require_files",
    "require_method",
    "require_same",
    "require_same_rules",
    "restore_files",
    "with_edits",
]
