"""A zip file for each company, with its own results and evidence and nobody else's."""

import logging
import re
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile, is_zipfile

from answerprobe.errors import InputError
from answerprobe.lifecycle.bundling import text, write_members
from answerprobe.lifecycle.outputs import Members
from answerprobe.rendering.json import json_text
from answerprobe.rendering.page import page_html
from answerprobe.rendering.sheets import csv_lines
from answerprobe.shopping.audit.publishing import freshness, guard, tables
from answerprobe.shopping.audit.publishing.document import packet_of
from answerprobe.shopping.audit.publishing.exhibits import exhibits_of
from answerprobe.shopping.audit.publishing.replying import Company, companies_of, company_named
from answerprobe.shopping.audit.publishing.view import Publication, texts_of, view_of
from answerprobe.shopping.audit.redaction import PrivateMatter
from answerprobe.shopping.audit.state import AuditState
from answerprobe.shopping.evidence import EvidenceFolder, bundled_name
from answerprobe.terminal import escaped


def write_packets(
    state: AuditState, folder: Path, names: Sequence[str], private: bool
) -> dict[str, Path]:
    """Write the packets of the named companies, or of all. Return each company's file."""
    whole, companies = view_of(state, private), companies_of(state)
    wanted = [company_named(state, name) for name in names] or companies
    views = {
        company.name: _narrowed(whole, told)
        for company, told in zip(companies, whole.companies, strict=True)
        if company in wanted and company.agents
    }
    for view in () if private else views.values():
        guard.require_clean(state, texts_of(view))
    if not private:
        freshness.warn_of_stale(state)
    paths = {name: folder / _file_name(view) for name, view in views.items()}
    for path in paths.values():
        if path.exists() and not _is_packet(path):
            raise InputError(f"{path} exists, and is no earlier packet. Choose another folder.")
    folder.mkdir(parents=True, exist_ok=True)
    for name, view in views.items():
        for doubt in _doubts(whole, view, state.evidence):
            logging.getLogger("answerprobe").warning("%s", escaped(f"{paths[name]}: {doubt}"))
        with TemporaryDirectory(dir=folder) as scratch:
            with ZipFile(packed := Path(scratch, "packet"), "w", ZIP_DEFLATED) as packet:
                write_members(packet, _members(view, state.evidence))
            packed.replace(paths[name])
    return paths


def _narrowed(view: Publication, company: Company) -> Publication:
    runs = tuple(run for run in view.runs if run.agent in company.agents)
    files = {each.id for run in runs for each in run.evidence}
    days = [run.day for run in runs if run.day]
    records, originals = view.records or {}, view.originals or {}
    own = {
        "agents": tuple(agent for agent in view.agents if agent.id in company.agents),
        "set_ups": tuple(agent for agent in view.set_ups if agent.id in company.agents),
        "runs": runs,
        "first_day": min(days, default=None),
        "last_day": max(days, default=None),
        "companies": (company,),
        "copies": {id: copy for id, copy in view.copies.items() if id in files},
        "records": {run.id: records[run.id] for run in runs if run.id in records} or None,
        "originals": {id: file for id, file in originals.items() if id in files} or None,
    }
    # Each of these may speak of any company.
    shared = {"amendments": (), "as_registered": None, "second_scoring": None, "draft": ()}
    return view.model_copy(update=own | shared | {"runs_as_registered": ()})


def _file_name(view: Publication) -> str:
    (company,) = view.companies
    words = re.findall(r"\w+", f"{company.name[:60]} {company.agents[0]}".lower())
    return f"{'PRIVATE-' * view.private}{'-'.join(words)}.zip"


def _is_packet(path: Path) -> bool:
    if not is_zipfile(path):
        return False
    with ZipFile(path) as packet:
        return "packet.html" in packet.namelist()


def _members(view: Publication, folder: EvidenceFolder) -> Members:
    def table(name: str) -> Iterator[str]:
        return csv_lines(tables.columns_of(name, view.private), tables.rows_of(view, name))

    files = [each.file for each in view.copies.values()]
    files += [each.file for each in (view.originals or {}).values()]
    return {
        **({"PRIVATE.txt": text(lambda: [f"{view.warning}\n"])} if view.private else {}),
        "packet.html": text(
            lambda: [page_html(packet_of(view), exhibits_of(view, folder, beside_files=True))]
        ),
        "findings.json": text(lambda: [json_text(view.model_dump(mode="json"))]),
        **{f"tables/{name}.csv": text(partial(table, name)) for name in tables.COLUMNS},
        **{bundled_name(file): partial(folder.chunks, file) for file in files},
    }


def _doubts(whole: Publication, view: Publication, folder: EvidenceFolder) -> Iterator[str]:
    """Yield what to look at before sending. A rival's name may be a shop's too, so none refuses."""
    mistakes = (run for run in view.runs if run.level not in (None, "S0"))
    if bare := [r.id for r in mistakes if not any(e.id in view.copies for e in r.evidence)]:
        yield f"no approved copy proves the mistake in {', '.join(bare)}."
    rivals = [agent for agent in whole.agents if agent not in view.agents]
    names = PrivateMatter({name for agent in rivals for name in (agent.name, agent.company)})
    texts = texts_of(view) + [
        (f"the copy of {id}", folder.read(copy.file).decode())
        for id, copy in view.copies.items()
        if copy.file.suffix == ".txt"
    ]
    yield from (
        f"{place} names {name}." for place, words in texts if (name := names.first_in(words))
    )
    theirs = {copy.file for id, copy in whole.copies.items() if id not in view.copies}
    if shared := [i for i, c in view.copies.items() if c.file in theirs and c.preview]:
        yield f"the same picture or video is evidence for another company too: {', '.join(shared)}."
