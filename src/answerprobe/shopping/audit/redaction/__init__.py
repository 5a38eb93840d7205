"""Make copies of evidence that can be published. It knows no study, and changes no original."""

from answerprobe.shopping.audit.redaction.boxes import Box, box_from, box_in
from answerprobe.shopping.audit.redaction.copies import Medium, Redacted, redact, views_of
from answerprobe.shopping.audit.redaction.details import PersonalDetails
from answerprobe.shopping.audit.redaction.secrets import REMOVED, PrivateMatter, folded

__all__ = [
    "REMOVED",
    "Box",
    "Medium",
    "PersonalDetails",
    "PrivateMatter",
    "Redacted",
    "box_from",
    "box_in",
    "folded",
    "redact",
    "views_of",
]
