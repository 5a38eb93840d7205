"""Which copies may be published, by what is known to be private now."""

import logging
from collections import defaultdict
from collections.abc import Iterable

from answerprobe.shopping.audit.publishing.matter import private_matter
from answerprobe.shopping.audit.publishing.state import Approval
from answerprobe.shopping.audit.redaction import Box, PrivateMatter
from answerprobe.shopping.audit.state import AuditState


def is_note(state: AuditState, id: str) -> bool:
    """The tester's note is hashed like any evidence, and never published."""
    return state.exhibits[id].kind == "note"


def twins_of(state: AuditState) -> dict[str, list[str]]:
    """Return, for each id that may get a copy, all such ids of the very same file."""
    by_file = defaultdict(list)
    for id in (id for id in state.exhibits if not is_note(state, id)):
        by_file[state.originals[id].file.hash].append(id)
    return {id: twins for twins in by_file.values() for id in twins}


def boxes_on(state: AuditState, twins: Iterable[str]) -> list[Box]:
    """Boxes belong to a file, under whichever of its ids they were drawn."""
    copies = filter(None, map(state.publishing.copies.get, twins))
    return [box for copy in copies for box in copy.boxes]


def sought_in_copies(state: AuditState) -> dict[bool, PrivateMatter]:
    """Return what a copy must not hold, by whether it is that of a prompt."""
    matter = private_matter(state)
    in_prompt = matter.beside_the_plan().in_typed_text(in_plan=True)
    return {False: matter.in_typed_text(), True: in_prompt}


def stale(state: AuditState, ids: Iterable[str]) -> dict[str, str]:
    """Return why each of these copies shows too much, if it does."""
    sought, twins, faults = sought_in_copies(state), twins_of(state), {}
    for id, copy in ((id, state.publishing.copies[id]) for id in ids if id in twins):
        words = state.archive.blob(copy.words).decode()
        if found := sought[state.exhibits[id].kind == "prompt"].first_in(words):
            faults[id] = f'holds "{found}"'
        elif set(boxes_on(state, twins[id])) - set(copy.boxes):
            faults[id] = "lacks a box that the same file has under another id"
    return faults


def publishable(state: AuditState) -> dict[str, Approval]:
    """Return the approvals that still hold. A published copy has no others."""
    approved = state.publishing.approved
    if state.copied_at:
        return approved
    faults = stale(state, approved)
    return {id: each for id, each in approved.items() if not (is_note(state, id) or id in faults)}


def warn_of_stale(state: AuditState) -> None:
    if not state.copied_at and (faults := stale(state, state.publishing.approved)):
        logging.getLogger("answerprobe").warning(
            "These approved copies show what is private now, and are left out: %s. Make them "
            "again with `answerprobe audit redact`, and approve those.",
            ", ".join(faults),
        )
