"""The study that `init` writes."""

import json
import re
from importlib.resources import files
from string import Template

from answerprobe.errors import InputError
from answerprobe.providers import EMBEDDED, route_for, unknown_model
from answerprobe.providers.conditions import Conditions


def starter_files(name: str, model: str, judge: str | None) -> dict[str, str]:
    route = route_for(model)
    if route is None:
        raise InputError(unknown_model(model) + ".")
    objections = {
        search: list(route.objections(Conditions(id="id", model=model, search=search)))
        for search in (False, True)
    }
    if all(objections.values()):
        raise InputError("; ".join(" ".join(each) for each in objections[False]) + ".")
    fields = {
        "name": name,
        "id": re.sub(r"[^\w.]+", "-", model.rpartition("/")[2]).strip("-.") or "assistant",
        "model": json.dumps(model, ensure_ascii=False),
        "search": json.dumps(bool(objections[False])),
        "api_base": ("# " if route.api_base else "") + f'api_base = "{route.example_address}"',
        "judge": _judge_line(model, judge),
    }
    targets = {
        f"{name}.toml": "study.toml",
        f"questionsets/{name}.en.toml": "questions.toml",
        f"references/{name}.toml": "facts.toml",
    }
    texts = {
        path: files(__name__).joinpath(own).read_text("utf-8") for path, own in targets.items()
    }
    return {path: Template(text).substitute(fields) for path, text in texts.items()}


def _judge_line(model: str, judge: str | None) -> str:
    """By default a hosted model judges itself, since its key is at hand."""
    chosen = judge or model
    route = route_for(chosen)
    objections = route and list(route.objections(Conditions(id="id", model=chosen, search=False)))
    if judge == "none" or (judge is None and (objections or model.startswith(EMBEDDED))):
        return '# judge = { model = "PROVIDER/NAME" }'
    if route is None:
        raise InputError(f"--judge: {unknown_model(chosen)}.")
    if objections:
        raise InputError(f"--judge: {chosen} cannot be asked without search, as a judge must be.")
    address = "" if route.api_base else f', api_base = "{route.example_address}"'
    return f"judge = {{ model = {json.dumps(chosen, ensure_ascii=False)}{address} }}"
