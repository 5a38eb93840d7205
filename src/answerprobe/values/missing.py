"""What programs write where they have no value."""

import re

_MISSING = re.compile(
    r"(?i:null|n/a|<na>|\(null\)|undefined|\\n|-?1\.#(?:ind|qnan)|-?inf"
    # A spreadsheet's errors, in any of its languages: #N/A, #NV, #REF!, #¡VALOR!, #NAME?
    r"|#n/[ad](?: n/a)?|#n[av]|#n/b|#н/д|#[¡¿]?[^\W\d][\w/]*[!?])"
    # Nan, Na and Nat are names, and None is an answer.
    r"|-?(?:nan|NaN|NAN)|NA|NaT"
)


def is_missing(typed: str) -> bool:
    """Whether this stands for a missing value, as `nan`, `NULL` and `#N/A` do."""
    return _MISSING.fullmatch(typed.strip()) is not None
