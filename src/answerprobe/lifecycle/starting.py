"""Write the files of a new study."""

import re
from pathlib import Path

from answerprobe.errors import InputError


def name_for(folder: Path) -> str:
    return re.sub(r"[^\w-]+", "-", folder.resolve().name).strip("-") or "study"


def write_new(folder: Path, texts: dict[str, str]) -> Path:
    """Write files, by their paths in `folder`, unless one exists. Return the first one's path."""
    targets = {folder / path: text for path, text in texts.items()}
    if taken := [str(target) for target in targets if target.exists()]:
        raise InputError(f"Nothing was written, because there is already {' and '.join(taken)}.")
    for each in (folder / "archive", folder / "amendments", *(path.parent for path in targets)):
        each.mkdir(parents=True, exist_ok=True)
    for target, text in targets.items():
        target.write_text(text, "utf-8")
    return next(iter(targets))
