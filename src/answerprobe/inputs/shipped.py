"""Where the files that come with the package lie."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parents[1]


def shipped_root() -> Path:
    """A wheel holds a copy of the shipped files, which a checkout has at its top."""
    return _PACKAGE / "shipped" if (_PACKAGE / "shipped").is_dir() else _PACKAGE.parents[1]
