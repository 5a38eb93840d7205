"""Released names must keep working, so each is listed in surface.txt.

To list new ones: python3 bootstrap.py python tests/surface/test_surface.py
"""

import dataclasses
import inspect
import typing
from pathlib import Path

import click
from pydantic import BaseModel

import answerprobe
from answerprobe import shopping
from answerprobe.cli import main
from answerprobe.questions.findings.tables import COLUMNS
from answerprobe.shopping.audit import method as audit
from answerprobe.shopping.audit.publishing.view import Publication
from answerprobe.shopping.checkout import method as checkout
from answerprobe.shopping.checkout.findings import CheckoutFindings

LISTED = Path(__file__).with_name("surface.txt")


def fields_of(annotation, seen):
    """Yield the fields of every record that a caller can be handed. JSON has the same ones."""
    for argument in typing.get_args(annotation):
        yield from fields_of(argument, seen)
    if not isinstance(annotation, type) or annotation in seen:
        return
    seen.add(annotation)
    if issubclass(annotation, BaseModel):
        fields = {name: field.annotation for name, field in annotation.model_fields.items()}
    elif dataclasses.is_dataclass(annotation):
        fields = typing.get_type_hints(annotation)
    else:
        return
    yield from (f"field {annotation.__name__}.{name}" for name in fields)
    for inner in fields.values():
        yield from fields_of(inner, seen)


def signature_of(name, function, seen):
    signature = inspect.signature(function)
    bare = [each.replace(annotation=each.empty) for each in signature.parameters.values()]
    yield f"call {name}{inspect.Signature(bare)}"
    yield from fields_of(signature.return_annotation, seen)


def commands_of(command, path):
    arguments = [each for each in command.params if isinstance(each, click.Argument)]
    yield " ".join(["command", path, *(each.human_readable_name for each in arguments)])
    for each in command.params:
        for spelling in each.opts if isinstance(each, click.Option) else ():
            yield f"flag {path} {spelling}"
        for choice in getattr(each.type, "choices", ()):
            yield f"choice {path} {each.opts[-1]} {choice}"
    for name, inner in getattr(command, "commands", {}).items():
        yield from commands_of(inner, f"{path} {name}")


def members_of(study, seen):
    for name, member in inspect.getmembers(study):
        if isinstance(member, property) and not name.startswith("_"):
            yield f"field {study.__name__}.{name}"
        elif not name.startswith("_") or (name == "__init__" and inspect.isfunction(member)):
            yield from signature_of(f"{study.__name__}.{name}", member, seen)


def shopping_surface(study, method, findings):
    """A plan's fields are the keys of its study file."""
    seen = set()
    yield from members_of(study, seen)
    for record in (findings, method.books.model, method.settings):
        yield from fields_of(record, seen)
    for table in method.columns:
        yield from (f"column {table}.{name}" for name in method.columns_of(table, private=False))
        yield from (f"private {table}.{name}" for name in method.columns_of(table, private=True))


def surface():
    seen = set()
    for name in answerprobe.__all__:
        yield f"name {name}"
        yield from fields_of(getattr(answerprobe, name), seen)
    yield from signature_of("check_answer", answerprobe.check_answer, seen)
    yield from members_of(answerprobe.Study, seen)
    yield from commands_of(main, "answerprobe")
    yield from (f"column {table}.{name}" for table, names in COLUMNS.items() for name in names)
    yield from (f"name shopping.{name}" for name in shopping.__all__)
    for line in shopping_surface(shopping.Audit, audit.METHOD, Publication):
        yield f"audit {line}"
    for line in shopping_surface(shopping.Checkout, checkout.METHOD, CheckoutFindings):
        yield f"checkout {line}"


def test_nothing_that_was_released_is_gone():
    assert set(LISTED.read_text().splitlines()) - set(surface()) == set()


def test_nothing_is_public_by_accident():
    assert set(surface()) - set(LISTED.read_text().splitlines()) == set()


if __name__ == "__main__":
    earlier = LISTED.read_text().splitlines() if LISTED.exists() else []
    LISTED.write_text("".join(f"{line}\n" for line in sorted({*earlier, *surface()})))
