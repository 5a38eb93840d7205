"""Make redacted copies of an audit's evidence, and approve them for publishing."""

import hashlib
import logging
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory

from answerprobe.archive import Draft, sha256
from answerprobe.errors import ArchiveError, InputError
from answerprobe.inputs.mistakes import Mistakes
from answerprobe.inputs.tables import read_table
from answerprobe.lifecycle.outputs import faults_in
from answerprobe.shopping.audit.plan import keyword
from answerprobe.shopping.audit.publishing import freshness
from answerprobe.shopping.audit.publishing.matter import private_matter
from answerprobe.shopping.audit.publishing.state import Approval, Redaction, Struck, Withdrawal
from answerprobe.shopping.audit.redaction import Box, PrivateMatter, box_in, redact, views_of
from answerprobe.shopping.audit.redaction.boxes import CORNER_AND_SIZE
from answerprobe.shopping.audit.redaction.sheet import Proof, contact_sheet
from answerprobe.shopping.audit.slots import id_in
from answerprobe.shopping.audit.state import AuditState
from answerprobe.terminal import counted

_PREVIEW_WIDTH = 1000
_NO_WORDS = sha256(b"")
_COLUMNS = ("file", *CORNER_AND_SIZE, "page", "from", "to")

Wanted = Mapping[str, Sequence[Box]]
"""Boxes, by the id of the evidence."""


def ids_named(state: AuditState, name: str, folder: Path = Path()) -> list[str]:
    """Return the evidence with this id, of this kind, of this run, or that is this file."""
    exhibits, word = state.exhibits.values(), name.strip().casefold()
    for found in (
        [each.id for each in exhibits if word == each.id or keyword(word) == each.kind],
        [e.id for e in exhibits if id_in(e.slot).casefold() in (word, f"{word}.1")],
    ):
        if found:
            return found
    if found := _same_as(state, folder / name):
        return found
    named = {id: each for id, each in state.originals.items() if word == str(each.name).casefold()}
    if len({each.file for each in named.values()}) > 1:
        raise InputError(
            f"{name} is the name of {', '.join(named)}. Give an id, or the file's path."
        )
    if not named:
        known = [each.name for each in state.originals.values() if each.name]
        hint = Mistakes().suggestion(name, [*known, *(id_in(each.slot) for each in exhibits)])
        raise InputError(f"No evidence has the id, kind, run or file name {name}{hint or '.'}")
    return list(named)


def _same_as(state: AuditState, path: Path) -> list[str]:
    if not path.is_file():
        return []
    with path.open("rb") as file:
        hash = f"sha256:{hashlib.file_digest(file, 'sha256').hexdigest()}"
    return [id for id, each in state.originals.items() if each.file.hash == hash]


def wanted_of(
    state: AuditState, names: Sequence[str], boxes: Sequence[Box], table: Path | None
) -> Wanted:
    """With no names, all evidence is wanted."""
    if boxes and not names:
        raise InputError("Name the evidence that the boxes are for, by its id, kind or file name.")
    twins = freshness.twins_of(state)
    ids = [id for name in names for id in _without_notes(state, name)] if names else twins
    tabled = _boxes_in(state, table) if table else {}
    return {
        twin: [*boxes, *(box for each in twins[id] for box in tabled.get(each, ()))]
        for id in ids
        for twin in twins[id]
    }


def _without_notes(state: AuditState, name: str, folder: Path = Path()) -> list[str]:
    if ids := [id for id in ids_named(state, name, folder) if not freshness.is_note(state, id)]:
        return ids
    raise InputError(
        f"{name} is a note, and notes are never published. To publish a file, add it again with "
        "`answerprobe audit evidence --kind`."
    )


def _boxes_in(state: AuditState, table: Path) -> Wanted:
    boxes, mistakes = defaultdict(list), Mistakes()
    ids_of = cache(partial(_without_notes, state, folder=table.parent))
    for row in read_table(table, _COLUMNS, _COLUMNS[:5]).rows:
        try:
            if any(cell.type == "time" for cell in row.cells.values()):
                raise InputError("a spreadsheet takes 1:05 for an hour and 5 minutes. Give seconds")
            box = box_in({name: row.text(name) for name in _COLUMNS}, "box")
            for id in ids_of(row.text("file")):
                boxes[id].append(box)
        except InputError as error:
            mistakes.add(row.place, None, str(error))
    mistakes.raise_any(str(table), ", so no copy was made")
    return boxes


def make_copies(
    state: AuditState, wanted: Wanted, afresh: bool, say: Callable[[str], None]
) -> list[str]:
    """Make each copy that is missing or out of date. Return why some could not be made."""
    desk, sought, faults = state.publishing, freshness.sought_in_copies(state), []
    stale, twins = freshness.stale(state, desk.copies), freshness.twins_of(state)
    for id, given in wanted.items():
        earlier = desk.copies.get(id)
        kept = [] if afresh else freshness.boxes_on(state, twins[id])
        boxes = tuple(dict.fromkeys((*kept, *given)))
        is_due = afresh or id in stale or not earlier or set(boxes) != set(earlier.boxes)
        if earlier and not is_due and state.evidence.has(earlier.file):
            continue
        # A copy is made again because the last one shows too much, even if this one fails.
        if id in desk.approved:
            state.append(list(_withdrawals(state, [id])))
        try:
            made = _copy(state, id, boxes, sought[state.exhibits[id].kind == "prompt"])
        except (InputError, ArchiveError) as error:
            faults.append(f"{title_of(state, id)}: {str(error).rstrip('.')}.")
            continue
        state.append([made])
        say(f"{title_of(state, id)}: {_done(desk.copies[id])}")
    return faults


def _copy(state: AuditState, id: str, boxes: tuple[Box, ...], sought: PrivateMatter) -> Draft:
    folder, original = state.evidence, state.originals[id].file
    for fault in faults_in(folder.members([original])):
        raise ArchiveError(fault)
    with TemporaryDirectory(dir=folder.folder) as scratch:
        made = redact(folder.path(original), Path(scratch), boxes, sought)
        shown = None if made.medium == "text" else next(views_of(made.path)).webp(_PREVIEW_WIDTH)
        entry = Redaction(
            evidence=id,
            file=folder.add(made.path),
            preview=folder.add_bytes(shown, ".webp") if shown else None,
            medium=made.medium,
            boxes=boxes,
            found=made.found,
            words=sha256(made.words.encode()),
        )
    return Draft(entry.KIND, entry.payload(), (made.words.encode(),))


def strike_from_records(state: AuditState) -> None:
    struck = Struck(strings=private_matter(state).in_records().strings)
    if struck != state.publishing.struck:
        state.append([struck.draft()])


def write_contact_sheet(state: AuditState, ids: Iterable[str]) -> Path:
    proofs = (
        Proof(
            title=title_of(state, id),
            about=_done(copy) + (" Approved." if id in state.publishing.approved else ""),
            copy=state.evidence.path(copy.file),
            boxes=copy.boxes,
        )
        for id in ids
        if (copy := state.publishing.copies.get(id)) and state.evidence.has(copy.file)
    )
    path = state.archive.path.with_suffix(".contact-sheet.html")
    with path.open("w", encoding="utf-8") as file:
        file.writelines(contact_sheet(proofs))
    return path


def waiting(state: AuditState) -> list[str]:
    desk = state.publishing
    copied = (id for id in state.exhibits if id in desk.copies and id not in desk.approved)
    return [id for id in copied if not freshness.is_note(state, id)]


def approve(state: AuditState, names: Sequence[str], withdraw: bool) -> list[str]:
    """With no names, take every copy. Return the ids of those that changed."""
    desk = state.publishing
    ids_of = ids_named if withdraw else _without_notes
    named = dict.fromkeys(id for name in names for id in ids_of(state, name))
    if withdraw:
        ids = [id for id in named or desk.approved if id in desk.approved]
        state.append(list(_withdrawals(state, ids)))
        return ids
    if lacking := [title_of(state, id) for id in named if id not in desk.copies]:
        raise InputError(f"{lacking[0]} has no copy. Make one with `answerprobe audit redact`.")
    ids = [id for id in waiting(state) if id in named or not names]
    for id, fault in freshness.stale(state, ids).items():
        raise InputError(
            f"Nothing was approved: the copy of {id} {fault}. `answerprobe audit redact STUDY` "
            "makes it again, and keeps its boxes."
        )
    copies = [desk.copies[id] for id in ids]
    for fault in faults_in(state.evidence.members(copy.file for copy in copies)):
        raise ArchiveError(f"{fault} Make it again with `answerprobe audit redact --afresh`.")
    if bare := [c.evidence for c in copies if not c.boxes and c.words == _NO_WORDS]:
        warning = "Approved with no box, and with no text that could be searched: %s"
        logging.getLogger("answerprobe").warning(warning, ", ".join(bare))
    state.append(
        [Approval(evidence=c.evidence, file=c.file, preview=c.preview).draft() for c in copies]
    )
    return ids


def _withdrawals(state: AuditState, ids: Iterable[str]) -> Iterator[Draft]:
    for id in (id for id in ids if id in state.publishing.approved):
        yield Withdrawal(evidence=id, replaces=state.publishing.approval_entries[id][-1:]).draft()


def title_of(state: AuditState, id: str) -> str:
    listed, name = state.exhibits[id], state.originals[id].name
    return f"{id} ({', '.join(filter(None, (id_in(listed.slot), listed.kind, name)))})"


def _done(copy: Redaction) -> str:
    boxes = f"{len(copy.boxes)} box{'es' * (len(copy.boxes) != 1)}"
    found = f"private matter taken out in {counted(copy.found, 'place')}"
    if copy.medium == "pdf" and copy.words != _NO_WORDS:
        return f"{boxes}, and {found}."
    return f"{found}." if copy.medium == "text" else f"{boxes}; no text in it could be searched."
