"""Keep private matter out of the public entries, which are for ever, and out of every output."""

from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from typing import Any

from answerprobe.archive import Draft
from answerprobe.errors import InputError
from answerprobe.shopping.audit.publishing.matter import (
    Matter,
    beside_the_plan,
    listed_strings,
    plan_words,
    private_matter,
    strings_in,
)
from answerprobe.shopping.audit.publishing.state import Redaction, Reply
from answerprobe.shopping.audit.redaction import PrivateMatter
from answerprobe.shopping.audit.secrets import SUFFIX, read_secrets
from answerprobe.shopping.audit.slots import id_in
from answerprobe.shopping.audit.state import AuditState, is_private
from answerprobe.shopping.setup import ShoppingSetup

_TYPED = ("reason", "correction", "scorer", "text")
_ALLOW = f"If it gives nothing away there, add it to `allowed` in the study's {SUFFIX} file."
_MOST_SHOWN = 10


class GuardedState(AuditState):
    """Appends nothing that would make private matter public."""

    def append(self, drafts: Iterable[Draft]) -> None:
        require_public(self, drafts := list(drafts))
        super().append(drafts)


def require_public_files(setup: ShoppingSetup[Any]) -> None:
    known = read_secrets(setup.path)
    strings = Matter(known.hidden, (), ()).less(known.allowed).anywhere()
    for name, content in setup.files.items():
        if found := strings.first_in(content.decode(errors="replace")):
            raise InputError(
                f'{name} is published, comments and all, and holds "{found}", which is private. '
                f"Take it out. {_ALLOW}"
            )


def require_public(state: AuditState, drafts: Sequence[Draft]) -> None:
    """Refuse entries that are about to make private matter part of the public chain."""
    public = [draft for draft in drafts if not is_private(draft.kind)]
    typed = [(d.kind, key, text) for d in public for key, text in _typed(d.payload)]
    if not typed:
        return
    matter = in_records(state, drafts)
    for kind, key, text in typed:
        if found := matter.in_typed_text().first_in(text):
            way = "Add --redact to take it out." if kind == Reply.KIND else "Word it otherwise."
            raise InputError(
                f"Nothing was recorded: the {kind}'s {key} would be published, and holds "
                f'"{found}", which is private. {way} {_ALLOW}'
            )
    for draft in (draft for draft in public if draft.kind == "amendment"):
        # What the plan holds already must not stand in the way of amending it.
        new = matter.less(plan_words(state)).anywhere()
        for text in _words(draft.payload, draft.blobs):
            if found := new.first_in(text):
                raise InputError(
                    "Nothing was amended: the plan and its files are published, and hold "
                    f'"{found}", which is private. Take it out. {_ALLOW}'
                )


def require_clean(state: AuditState, texts: Mapping[str, str] | Iterable[tuple[str, str]]) -> None:
    """The last guard of an output, which has `texts`, by their places, and the approved copies."""
    require_fresh(state, state.publishing.approved)
    pairs = texts.items() if isinstance(texts, Mapping) else texts
    _refuse(
        _faults(state, pairs),
        "`answerprobe audit redact STUDY --records` takes it out of reports, tables and packets. "
        "A reply can be recorded again with --redact --replace.",
    )


def require_clean_chain(state: AuditState, left_out: Set[str]) -> None:
    """The last guard of a bundle, which also has every entry that was corrected or amended."""
    require_fresh(state, state.publishing.approved)
    texts = (
        (f"entry {entry.seq} ({entry.kind}{_about(entry.payload)})", text)
        for entry in state.archive.entries()
        if not state.withholds(entry)
        for text in _words(entry.payload, map(state.archive.blob, set(entry.blobs) - left_out))
    )
    _refuse(
        _faults(state, texts),
        "A reply can be recorded again with --redact --replace. Any other entry is part of the "
        "chain for good: publish the report and the packets instead, after "
        "`answerprobe audit redact STUDY --records`.",
    )


def require_fresh(state: AuditState, ids: Iterable[str]) -> None:
    copies = [state.publishing.copies[id] for id in ids if id in state.publishing.copies]
    _refuse(
        (f'the copy of {copy.evidence} holds "{found}"' for copy, found in stale(state, copies)),
        "It became private after the copy was made. `answerprobe audit redact STUDY` makes the "
        "copy again with the same boxes; then approve that.",
        allowing=False,
    )


def stale(state: AuditState, copies: Iterable[Redaction]) -> Iterator[tuple[Redaction, str]]:
    sought = sought_in_copies(state)
    for copy in copies:
        words = state.archive.blob(copy.words).decode()
        if found := sought[state.exhibits[copy.evidence].kind == "prompt"].first_in(words):
            yield copy, found


def sought_in_copies(state: AuditState) -> dict[bool, PrivateMatter]:
    """Return what a copy must not hold, by whether it is that of a prompt."""
    matter = private_matter(state)
    return {False: matter.in_typed_text(), True: beside_the_plan(state, matter).in_typed_text()}


def in_records(state: AuditState, drafts: Iterable[Draft] = ()) -> Matter:
    matter = beside_the_plan(state, private_matter(state, drafts))
    return matter.less(listed_strings(state).allowed)


def typed_texts(state: AuditState) -> set[str]:
    """Return what people typed into public entries, as against the plan's words and ours."""
    entries = (each for each in state.archive.entries() if not is_private(each.kind))
    return {text for entry in entries for _, text in _typed(entry.payload or {})}


def _faults(state: AuditState, texts: Iterable[tuple[str, str]]) -> Iterator[str]:
    matter, typed = in_records(state), typed_texts(state)
    sought = {False: matter.anywhere(), True: matter.in_typed_text()}
    for place, text in texts:
        if found := sought[text in typed].first_in(text):
            yield f'{place} holds "{found}"'


def _refuse(faults: Iterable[str], way: str, allowing: bool = True) -> None:
    if lines := list(dict.fromkeys(faults)):
        more = [f"and {len(lines) - _MOST_SHOWN:,} more"] * (len(lines) > _MOST_SHOWN)
        listed = "\n  ".join(lines[:_MOST_SHOWN] + more)
        ways = f"{way}\n{_ALLOW}" if allowing else way
        raise InputError(
            f"Nothing was written, since private matter would be in it:\n  {listed}\n{ways}"
        )


def _typed(payload: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    return ((key, payload[key]) for key in _TYPED if key in payload)


def _words(payload: object, blobs: Iterable[bytes]) -> Iterator[str]:
    yield from strings_in(payload)
    yield from (blob.decode(errors="replace") for blob in blobs)


def _about(payload: Mapping[str, Any] | None) -> str:
    return f" of {id_in(payload['slot'])}" if payload and "slot" in payload else ""
