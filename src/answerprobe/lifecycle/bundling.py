"""Pack a bundle: a copy of the archive, and files that are made from the copy."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from importlib.resources import files
from pathlib import Path
from string import Template
from tempfile import TemporaryDirectory
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from answerprobe.archive import Reader, copy_archive
from answerprobe.archive.packed import MEMBER, is_bundle
from answerprobe.errors import InputError
from answerprobe.lifecycle.entries import RegisteredFile, software
from answerprobe.lifecycle.method import BundleOptions, Method
from answerprobe.lifecycle.outputs import Members, Outputs
from answerprobe.lifecycle.state import Stamped, State, StudyState
from answerprobe.rendering.json import json_text
from answerprobe.rendering.sheets import csv_lines

README, PAGE, FINDINGS, PLAN = "README.md", "report.html", "findings.json", "plan.json"
CHECKER, PRIVATE = "check_chain.py", "PRIVATE.txt"
_WARNING = (
    "PRIVATE VIEW. This bundle holds private records and unredacted files. Do not publish it.\n\n"
)


@dataclass(frozen=True, kw_only=True)
class Bundled:
    seal: str
    withheld: int
    """Answers whose payloads were left out."""
    twins: tuple[str, ...]
    """Ids of answers that are in the bundle and say word for word what a withheld one did."""


def write_bundle(
    method: Method[State, Any], state: State, target: Path, options: BundleOptions
) -> Bundled:
    if target.exists() and (not is_bundle(target) or target.samefile(state.archive.path)):
        raise InputError(f"{target} exists, and is no earlier bundle. Choose another name.")
    if not target.absolute().parent.is_dir():
        raise InputError(f"There is no folder {target.parent}.")
    withheld = method.withheld(state, options)
    omitted = blobs_left_out(state, options)
    if options.with_files and omitted:
        raise InputError(f"{state.archive.path} is a copy without the author's files.")
    with TemporaryDirectory(dir=target.parent) as scratch:
        copy, packed = Path(scratch, MEMBER), Path(scratch, "bundle.zip")
        last = state.head.seq
        copy_archive(state.archive, last, copy, withheld.stand_ins, withheld.reason, omitted)
        # Everything else is made from the copy, and so cannot hold what that does not.
        with Reader(copy) as archive, ZipFile(packed, "w", ZIP_DEFLATED) as bundle:
            published = state.of_copy(archive)
            outputs = method.outputs(published, options.private)
            bundle.write(copy, MEMBER)
            write_members(bundle, members(method, published, outputs, options.private))
        packed.replace(target)
    return Bundled(seal=published.seal, withheld=withheld.answers, twins=withheld.twins)


def members(method: Method[State, Any], state: State, outputs: Outputs, private: bool) -> Members:
    """Return each file of a bundle but the archive."""

    def table(name: str) -> Iterator[str]:
        return csv_lines(outputs.columns[name], outputs.table(name, for_sheet=True))

    def blob(hash: str) -> list[bytes]:
        return [state.archive.blob(hash)]

    own = archived_files(state)
    plan = (state.amendments[-1].amendment if state.amendments else state.registration).plan
    warning = _WARNING if private else ""
    return {
        **({PRIVATE: text(lambda: [warning])} if private else {}),
        README: text(lambda: [warning, _readme(method, state)]),
        PAGE: text(lambda: [outputs.report("html", in_bundle=True)]),
        FINDINGS: text(lambda: [outputs.report("json")]),
        **{f"tables/{name}.csv": text(partial(table, name)) for name in outputs.columns},
        CHECKER: text(lambda: [_shipped(CHECKER)]),
        PLAN: text(lambda: [json_text(plan)]),
        **{
            name: partial(blob, own[name]) for name in own if own[name] not in state.archive.omitted
        },
        **timestamp_files(state),
        **outputs.evidence,
    }


def write_members(packed: ZipFile, members: Members) -> None:
    for name, content in members.items():
        with packed.open(name, "w", force_zip64=True) as file:
            file.writelines(content())


def text(make: Callable[[], Iterable[str]]) -> Callable[[], Iterable[bytes]]:
    return lambda: (part.encode() for part in make())


def blobs_left_out(state: StudyState[Any], options: BundleOptions) -> frozenset[str]:
    if options.with_files or options.private:
        return state.archive.omitted
    return state.archive.omitted | omissible_blobs(state)


def omissible_blobs(state: StudyState[Any]) -> set[str]:
    """Return fetched pages, and the author's raw files but for those that results rest on."""
    named = {name for plan in state.plans for name in plan.named_files()}
    own = state.authors_files()
    needed = {file.blob for file in own if file.path in named}
    needed |= {each.amendment.file.blob for each in state.amendments}
    return {file.blob for file in own} - needed | state.page_blobs()


def archived_files(state: StudyState[Any]) -> dict[str, str]:
    """Return the hash of each registered or amending file, by its name in a bundle."""
    named = _in_folder("registered", state.registration.files)
    for each in (amended.amendment for amended in state.amendments):
        named |= _in_folder("amendments", [each.file])
        folder = "amendments/" + _plain(each.file.path).removesuffix(".toml")
        named |= _in_folder(folder, [f for f in each.files if f.blob not in named.values()])
    return named


def timestamp_files(state: StudyState[Any]) -> Members:
    """Return each token and the message that it is for, as `openssl ts` takes them."""
    made: Members = {}
    for each in state.timestamps:
        made[f"{_token_name(each)}.tsr"] = partial(map, state.archive.blob, [each.token])
        made[f"{_token_name(each)}.txt"] = partial(list, [each.seal.encode()])
    return made


def _token_name(stamped: Stamped) -> str:
    return f"timestamps/entry-{stamped.entry}"


def _readme(method: Method[State, Any], state: State) -> str:
    own = archived_files(state).items()
    omitted = [f"`{name}`" for name, blob in own if blob in state.archive.omitted]
    on_tokens = Template(_shipped("timestamps/bundle_page.md"))
    return Template(_shipped("bundle_page.md")).substitute(
        software=software(),
        seal=state.seal,
        registration_seal=state.registration_seal,
        omitted=", ".join(omitted) or "none",
        method=method.BUNDLE_PAGE,
        timestamps="".join(
            on_tokens.substitute(name=_token_name(first), seal=first.seal)
            for first in state.timestamps[:1]
        ),
    )


def _shipped(name: str) -> str:
    return files(__package__).joinpath(name).read_text("utf-8")


def _in_folder(folder: str, listed: Iterable[RegisteredFile]) -> dict[str, str]:
    named: dict[str, str] = {}
    for number, file in enumerate(listed, 1):
        name = f"{folder}/{_plain(file.path)}"
        named[f"{name}.{number}" if name in named else name] = file.blob
    return named


def _plain(path: str) -> str:
    """Keep a path's last two steps, so that no name leads out of the folder it is unpacked in."""
    steps = [re.sub(r"[^\w.-]", "_", step) for step in re.split(r"[/\\]", path) if step.strip(". ")]
    return "/".join(steps[-2:]) or "file"
