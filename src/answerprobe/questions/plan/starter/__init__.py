"""The study that `init` writes."""

import re
from importlib.resources import files
from pathlib import Path
from string import Template

from answerprobe.calling.settings import Connection
from answerprobe.errors import InputError
from answerprobe.inputs.mistakes import Mistakes
from answerprobe.lifecycle.commands import InitOptions
from answerprobe.providers import EMBEDDED, route_for, unknown_model
from answerprobe.providers.conditions import Conditions
from answerprobe.questions.plan.questionsets import language_tag
from answerprobe.questions.plan.rules import language_mistakes
from answerprobe.questions.plan.starter.benchmark import from_benchmark
from answerprobe.questions.plan.starter.entries import Start, literal
from answerprobe.questions.plan.starter.subjects import from_subjects
from answerprobe.terminal import say

_MODEL = "local/smollm2-360m"


def starter_files(name: str, options: InitOptions) -> dict[str, str]:
    """Return the files by path, and say what was made of the user's table."""
    language = _language(options.language or "en")
    study = Template(_own("study.toml")).substitute(
        _model_fields(options), name=name, language=language
    )
    start = _start(options, language)
    paths = f"questionsets/{name}.{language}.toml", f"references/{name}.toml"
    for line in start.lines:
        say(line)
    if options.table:
        say(f"The questions go into {paths[0]}, and the facts with their kinds into {paths[1]}.")
    return {f"{name}.toml": study, paths[0]: start.questions, paths[1]: start.facts}


def _own(name: str) -> str:
    return files(__name__).joinpath(name).read_text("utf-8")


def _start(options: InitOptions, language: str) -> Start:
    declared = options.language is not None
    match options.table, options.subject, options.question, options.answer:
        case None, None, None, None if not declared:
            return Start(questions=_own("questions.toml"), facts=_own("facts.toml"))
        case None, *_:
            raise InputError("--subject, --question, --answer and --language need --from FILE.")
        case Path() as table, str(subject), None, None:
            return from_subjects(table, subject, language, declared=declared)
        case Path() as table, None, str(question), str(answer):
            return from_benchmark(table, question, answer, language, declared=declared)
    raise InputError(
        "--from needs either --subject COLUMN, for a sheet with a row for each business, or "
        "--question COLUMN and --answer COLUMN, for a benchmark."
    )


def _language(typed: str) -> str:
    try:
        tag = language_tag(typed)
    except ValueError as error:
        raise InputError(f"--language {error}.") from None
    for _, message in language_mistakes(tag):
        raise InputError(f"--language: {message}")
    return tag


def _model_fields(options: InitOptions) -> dict[str, str]:
    model, address = _MODEL if options.model is None else options.model, options.api_base
    route = route_for(model)
    if route is None:
        raise InputError(unknown_model(model) + ".")
    objections = {
        search: list(route.objections(Conditions(id="id", model=model, search=search)))
        for search in (False, True)
    }
    if all(objections.values()):
        raise InputError("; ".join(" ".join(each) for each in objections[False]) + ".")
    if address is not None:
        if model.startswith(EMBEDDED):
            raise InputError("--api-base needs --model, such as hosted_vllm/NAME for your server.")
        mistakes = Mistakes()
        mistakes.parse(Connection, {"api_base": address}, "")
        mistakes.raise_any("--api-base", ", so nothing was written")
    unused = "# " if route.api_base and not address else ""
    return {
        "id": re.sub(r"[^\w.]+", "-", model.rpartition("/")[2]).strip("-.") or "assistant",
        "model": literal(model),
        "search": literal(bool(objections[False])),
        "api_base": f"{unused}api_base = {literal(address or route.example_address)}",
        "judge": _judge_line(model, options.judge, address),
    }


def _judge_line(model: str, judge: str | None, address: str | None) -> str:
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
    # Another provider's key must not go to the model's server.
    if not address or chosen.partition("/")[0] != model.partition("/")[0]:
        address = None if route.api_base else route.example_address
    return f"judge = {literal({'model': chosen, 'api_base': address})}"
