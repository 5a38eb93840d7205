"""The study that `init` writes."""

import json
import re
from importlib.resources import files
from pathlib import Path
from string import Template

from answerprobe.errors import InputError
from answerprobe.providers import route_for, unknown_model
from answerprobe.records.conditions import Conditions


def write_starter(folder: Path, model: str) -> Path:
    """Write a study named after `folder`, replacing no file, and return its path."""
    route = route_for(model)
    if route is None:
        raise InputError(unknown_model(model) + ".")
    objections = {
        search: list(route.objections(Conditions(id="id", model=model, search=search)))
        for search in (False, True)
    }
    if all(objections.values()):
        raise InputError("; ".join(" ".join(each) for each in objections[False]) + ".")
    name = name_for(folder)
    fields = {
        "name": name,
        "id": re.sub(r"[^\w.]+", "-", model.rpartition("/")[2]).strip("-.") or "assistant",
        "model": json.dumps(model, ensure_ascii=False),
        "search": json.dumps(bool(objections[False])),
        "api_base": ("# " if route.api_base else "") + 'api_base = "http://localhost:8000/v1"',
    }
    targets = {
        f"{name}.toml": "study.toml",
        f"questionsets/{name}.en.toml": "questions.toml",
        f"references/{name}.toml": "facts.toml",
    }
    texts = {
        path: files(__name__).joinpath(own).read_text("utf-8") for path, own in targets.items()
    }
    return write_new(folder, {path: Template(t).substitute(fields) for path, t in texts.items()})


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
