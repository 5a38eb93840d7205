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
    name = re.sub(r"[^\w-]+", "-", folder.resolve().name).strip("-") or "study"
    fields = {
        "name": name,
        "id": re.sub(r"[^\w.]+", "-", model.rpartition("/")[2]).strip("-.") or "assistant",
        "model": json.dumps(model, ensure_ascii=False),
        "search": json.dumps(bool(objections[False])),
        "api_base": ("# " if route.api_base else "") + 'api_base = "http://localhost:8000/v1"',
    }
    targets = {
        "study.toml": folder / f"{name}.toml",
        "questions.toml": folder / f"questionsets/{name}.en.toml",
        "facts.toml": folder / f"references/{name}.toml",
    }
    if taken := [str(target) for target in targets.values() if target.exists()]:
        raise InputError(f"Nothing was written, because there is already {' and '.join(taken)}.")
    for data in ("questionsets", "references", "archive", "amendments"):
        (folder / data).mkdir(parents=True, exist_ok=True)
    for template, target in targets.items():
        text = files(__name__).joinpath(template).read_text("utf-8")
        target.write_text(Template(text).substitute(fields), "utf-8")
    return targets["study.toml"]
