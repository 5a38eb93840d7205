"""Keep private matter out of the public entries, which are for ever, and out of every output."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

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
from answerprobe.shopping.audit.secrets import SUFFIX, read_secrets
from answerprobe.shopping.audit.slots import id_in
from answerprobe.shopping.redaction import PrivateMatter
from answerprobe.shopping.setup import Setup

if TYPE_CHECKING:
    from answerprobe.shopping.audit.state import AuditBooks

_TYPED = ("reason", "correction", "scorer", "text")
_ALLOW = f"If it gives nothing away there, add it to `allowed` in the study's {SUFFIX} file."
_MOST_SHOWN = 10


def require_public_files(setup: Setup[Any]) -> None:
    known = read_secrets(setup.path)
    strings = Matter(known.hidden, (), ()).less(known.allowed).anywhere()
    for name, content in setup.files.items():
        if found := strings.first_in(content.decode(errors="replace")):
            raise InputError(
                f'{name} is published, comments and all, and holds "{found}", which is private. '
                f"Take it out. {_ALLOW}"
            )


def require_public(books: "AuditBooks", drafts: Sequence[Draft]) -> None:
    """Refuse entries that are about to make private matter part of the public chain."""
    public = [draft for draft in drafts if draft.kind not in books.PRIVATE]
    typed = [(d.kind, key, text) for d in public for key, text in _typed(d.payload)]
    if not typed:
        return
    matter = in_records(books, drafts)
    for kind, key, text in typed:
        if found := matter.in_typed_text().first_in(text):
            way = "Add --redact to take it out." if kind == Reply.KIND else "Word it otherwise."
            raise InputError(
                f"Nothing was recorded: the {kind}'s {key} would be published, and holds "
                f'"{found}", which is private. {way} {_ALLOW}'
            )
    for draft in (draft for draft in public if draft.kind == "amendment"):
        # What the plan holds already must not stand in the way of amending it.
        new = matter.less(plan_words(books)).anywhere()
        for text in _words(draft.payload, draft.blobs):
            if found := new.first_in(text):
                raise InputError(
                    "Nothing was amended: the plan and its files are published, and hold "
                    f'"{found}", which is private. Take it out. {_ALLOW}'
                )


def require_clean(
    books: "AuditBooks", texts: Mapping[str, str] | Iterable[tuple[str, str]]
) -> None:
    """The last guard of an output, which has `texts`, by their places, and the approved copies."""
    require_fresh(books, books.desk.approved)
    pairs = texts.items() if isinstance(texts, Mapping) else texts
    _refuse(
        _faults(books, pairs),
        "`answerprobe audit redact STUDY --records` takes it out of reports, tables and packets. "
        "A reply can be recorded again with --redact --replace.",
    )


def require_clean_chain(books: "AuditBooks") -> None:
    """The last guard of a bundle, which also has every entry that was corrected or amended."""
    require_fresh(books, books.desk.approved)
    texts = (
        (f"entry {entry.seq} ({entry.kind}{_about(entry.payload)})", text)
        for entry in books.archive.entries()
        if not books.withholds(entry)
        for text in _words(entry.payload, map(books.archive.blob, entry.blobs))
    )
    _refuse(
        _faults(books, texts),
        "A reply can be recorded again with --redact --replace. Any other entry is part of the "
        "chain for good: publish the report and the packets instead, after "
        "`answerprobe audit redact STUDY --records`.",
    )


def require_fresh(books: "AuditBooks", ids: Iterable[str]) -> None:
    copies = [books.desk.copies[id] for id in ids if id in books.desk.copies]
    _refuse(
        (f'the copy of {copy.evidence} holds "{found}"' for copy, found in stale(books, copies)),
        "It became private after the copy was made. `answerprobe audit redact STUDY` makes the "
        "copy again with the same boxes; then approve that.",
        allowing=False,
    )


def stale(books: "AuditBooks", copies: Iterable[Redaction]) -> Iterator[tuple[Redaction, str]]:
    sought = sought_in_copies(books)
    for copy in copies:
        words = books.archive.blob(copy.words).decode()
        if found := sought[books.exhibits[copy.evidence].kind == "prompt"].first_in(words):
            yield copy, found


def sought_in_copies(books: "AuditBooks") -> dict[bool, PrivateMatter]:
    """Return what a copy must not hold, by whether it is that of a prompt."""
    matter = private_matter(books)
    return {False: matter.in_typed_text(), True: beside_the_plan(books, matter).in_typed_text()}


def in_records(books: "AuditBooks", drafts: Iterable[Draft] = ()) -> Matter:
    matter = beside_the_plan(books, private_matter(books, drafts))
    return matter.less(listed_strings(books).allowed)


def typed_texts(books: "AuditBooks") -> set[str]:
    """Return what people typed into public entries, as against the plan's words and ours."""
    entries = (each for each in books.archive.entries() if each.kind not in books.PRIVATE)
    return {text for entry in entries for _, text in _typed(entry.payload or {})}


def _faults(books: "AuditBooks", texts: Iterable[tuple[str, str]]) -> Iterator[str]:
    matter, typed = in_records(books), typed_texts(books)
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
