"""The study that `init` writes."""

import json
import re
from importlib.resources import files
from pathlib import Path
from string import Template

from answerprobe.errors import InputError
from answerprobe.lifecycle.starting import name_for, write_new
from answerprobe.providers import route_for, unknown_model
from answerprobe.providers.conditions import Conditions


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
