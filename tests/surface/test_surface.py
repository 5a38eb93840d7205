"""What the docs show must keep working, so each name, flag, path and column is in surface.txt.

To list new ones: python3 bootstrap.py python tests/surface/test_surface.py
"""

import dataclasses
import inspect
import typing
from pathlib import Path

import click
from click.testing import CliRunner
from pydantic import BaseModel

import answerprobe
from answerprobe import shopping
from answerprobe.cli import main
from answerprobe.methods import commands_of

HERE = Path(__file__).parent
LISTED = HERE / "surface.txt"
STORED = {"answers": "format-1.sqlite", "audit": "audit-1-whole.zip", "checkout": "checkout-1.zip"}
CLASSES = {"answers": answerprobe.Study, "audit": shopping.Audit, "checkout": shopping.Checkout}
RATE = {"hits", "total", "value", "low", "high"}


def paths(annotation, path, known=()):
    """Yield the path of each field below a type. A rate's fields, and `known` types, stand once."""
    for argument in typing.get_args(annotation):
        yield from paths(argument, path, known)
    if not isinstance(annotation, type) or annotation in known:
        return
    if issubclass(annotation, BaseModel):
        own = annotation.model_fields.items()
        fields = {name: field.annotation for name, field in own if not field.exclude}
    elif dataclasses.is_dataclass(annotation):
        fields = typing.get_type_hints(annotation)
    else:
        return
    if fields.keys() >= RATE:
        yield from (f"rate .{name}" for name in fields)
        return
    for name, inner in fields.items():
        yield f"{path}.{name}"
        yield from paths(inner, f"{path}.{name}", (*known, annotation))


def call(name, function, known):
    signature = inspect.signature(function)
    bare = [each.replace(annotation=each.empty) for each in signature.parameters.values()]
    yield f"call {name}{inspect.Signature(bare)}"
    yield from paths(signature.return_annotation, f"returns {name}()", known)


def commands(command, path):
    arguments = [each for each in command.params if isinstance(each, click.Argument)]
    yield " ".join(["command", path, *(each.human_readable_name for each in arguments)])
    for each in command.params:
        for spelling in each.opts if isinstance(each, click.Option) else ():
            yield f"flag {path} {spelling}"
        for choice in getattr(each.type, "choices", ()):
            yield f"choice {path} {each.opts[-1]} {choice}"
    for name, inner in getattr(command, "commands", {}).items():
        yield from commands(inner, f"{path} {name}")


def columns(method):
    def export(*words):
        return CliRunner().invoke(main, ["export", str(HERE / STORED[method]), *words])

    tables = export("?").stderr.rpartition("there are ")[2].strip(".\n").split(", ")
    for view in ([], ["--private"]) if method == "audit" else ([],):
        for table in tables:
            header = export(table, "--format", "csv", *view).stdout.splitlines()[0]
            for name in header.lstrip("\ufeff").split(","):
                yield " ".join(["column", method, *view, f"{table}.{name}"])


def method_surface(method):
    study = CLASSES[method]
    findings = type(study.open(HERE / STORED[method]).findings())
    yield from paths(findings, f"json {method} ")
    yield from columns(method)
    for name, member in inspect.getmembers(study):
        if isinstance(member, property) and not name.startswith("_"):
            yield f"name {study.__name__}.{name}"
        elif not name.startswith("_"):
            yield from call(f"{study.__name__}.{name}", member, [findings])
    if method != "answers":
        own = commands_of(method).method
        yield from paths(own.state.plan_type, f"key {method} ")
        yield from paths(own.settings, f"key {method} .settings")


def surface():
    yield from (f"name {name}" for name in answerprobe.__all__)
    yield from (f"name shopping.{name}" for name in shopping.__all__)
    for name in ("Assistant", "Fact", "Question", "QuestionSet"):
        yield from paths(getattr(answerprobe, name), f"key {name}")
    yield from call("check_answer", answerprobe.check_answer, [])
    yield from call("Study", answerprobe.Study.__init__, [])
    yield from commands(main, "answerprobe")
    for method in CLASSES:
        yield from method_surface(method)


def test_nothing_that_was_listed_is_gone_and_nothing_is_public_by_accident():
    listed, now = set(LISTED.read_text().splitlines()), set(surface())

    assert (sorted(listed - now), sorted(now - listed)) == ([], [])


if __name__ == "__main__":
    earlier = LISTED.read_text().splitlines() if LISTED.exists() else []
    LISTED.write_text("".join(f"{line}\n" for line in sorted({*earlier, *surface()})))
