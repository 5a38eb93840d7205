"""Keep private matter out of the public entries, which are for ever, and out of every output."""

import logging
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import replace
from typing import Any

from answerprobe.archive import Draft
from answerprobe.errors import InputError
from answerprobe.lifecycle.entries import Timestamp, payload_of
from answerprobe.shopping.audit.entries import LONGEST_SENTENCE, Decision, Logged, Opinion
from answerprobe.shopping.audit.publishing import freshness
from answerprobe.shopping.audit.publishing.matter import Matter, private_matter, strings_in
from answerprobe.shopping.audit.publishing.state import Reply
from answerprobe.shopping.audit.redaction import REMOVED
from answerprobe.shopping.audit.secrets import SUFFIX, read_secrets
from answerprobe.shopping.audit.slots import id_in
from answerprobe.shopping.audit.state import AuditState, is_private
from answerprobe.shopping.setup import ShoppingSetup

_REASONS = ("reason", "correction")
_TYPED = (*_REASONS, "scorer", "text")
_OF_RUNS = (Logged.KIND, Decision.KIND, Opinion.KIND)
_ALLOW = f"If it gives nothing away there, add it to `allowed` in the study's {SUFFIX} file."
_MOST_SHOWN = 10


class GuardedState(AuditState):
    """Appends nothing that would make private matter public."""

    def append(self, drafts: Iterable[Draft]) -> None:
        given = list(drafts)
        if not any(any(_typed(each.payload)) for each in given if not is_private(each.kind)):
            super().append(given)
            return
        matter = private_matter(self, given).in_records()
        masked = [_masked(each, matter) if each.kind in _OF_RUNS else each for each in given]
        _require_public(self, masked, matter)
        super().append(masked)
        if masked != given:
            warning = "The reason is published with %s in place of what may be private."
            logging.getLogger("answerprobe").warning(warning, REMOVED)


def _masked(draft: Draft, matter: Matter) -> Draft:
    sought, payload = matter.in_typed_text(), dict(draft.payload)
    for key in payload.keys() & _REASONS:
        if len(text := sought.masked(payload[key])) > LONGEST_SENTENCE:
            text = text[:LONGEST_SENTENCE].rpartition(" ")[0] or REMOVED
        payload[key] = text
    return replace(draft, payload=payload)


def require_public_files(setup: ShoppingSetup[Any]) -> None:
    known = read_secrets(setup.path)
    strings = Matter(known.hidden).less(known.allowed).anywhere()
    for name, content in setup.files.items():
        if found := strings.first_in(content.decode(errors="replace")):
            raise InputError(
                f'{name} is published, comments and all, and holds "{found}", which is private. '
                f"Take it out. {_ALLOW}"
            )


def _require_public(state: AuditState, drafts: Sequence[Draft], matter: Matter) -> None:
    """Refuse what cannot be masked: a name, a company's own words, or the text of a file."""
    sought = matter.in_typed_text()
    for draft in (draft for draft in drafts if not is_private(draft.kind)):
        for key, text in _typed(draft.payload):
            if found := sought.first_in(text):
                is_reply = draft.kind == Reply.KIND
                way = "Add --redact to take it out." if is_reply else "Word it otherwise."
                raise InputError(
                    f"Nothing was recorded: the {draft.kind}'s {key} would be published, and "
                    f'holds "{found}", which is private. {way} {_ALLOW}'
                )
    for draft in (draft for draft in drafts if draft.kind == "amendment"):
        # What the plan holds already must not stand in the way of amending it.
        new = matter.less(private_matter(state).plan).anywhere()
        for text in _words(draft.payload, draft.blobs):
            if found := new.first_in(text):
                raise InputError(
                    "Nothing was amended: the plan and its files are published, and hold "
                    f'"{found}", which is private. Take it out. {_ALLOW}'
                )


def require_clean(state: AuditState, texts: Mapping[str, str] | Iterable[tuple[str, str]]) -> None:
    """The last guard of an output, which has `texts`, by their places."""
    pairs = texts.items() if isinstance(texts, Mapping) else texts
    _refuse(
        _faults(state, pairs),
        "`answerprobe audit redact STUDY --records` takes it out of the plan in reports, tables "
        "and packets. A reply can be recorded again with --redact --replace.",
    )


def stand_ins(state: AuditState) -> dict[int, dict[str, Any]]:
    """Return what a bundle has in place of each public entry that shows something private now."""
    if state.copied_at:
        return {}
    sought, desk = private_matter(state).in_records().in_typed_text(), state.publishing
    unfit = desk.approved.keys() - freshness.publishable(state).keys()
    found: dict[int, dict[str, Any]] = {desk.approval_entries[id][-1]: {} for id in unfit}
    scorers = list(dict.fromkeys(opinion.scorer for opinion, _ in state.opinions))
    for entry in (each for each in state.archive.entries() if each.kind in _OF_RUNS):
        if any(sought.first_in(text) for _, text in _typed(entry.payload or {})):
            payload = payload_of(state.archive, entry, state.KINDS[entry.kind])
            if isinstance(payload, Opinion):
                number = scorers.index(payload.scorer) + 1
                payload = payload.model_copy(update={"scorer": f"[scorer {number}]"})
            found[entry.seq] = payload.stand_in() or {}
    return found


def require_clean_chain(state: AuditState, withheld: Set[int], left_out: Set[str]) -> None:
    """The last guard of a bundle, which also has every entry that was corrected or amended."""
    texts = (
        (f"entry {entry.seq} ({entry.kind}{_about(entry.payload)})", text)
        for entry in state.archive.entries()
        # A token's digits and its authority's address can match something private by chance.
        if entry.seq not in withheld and entry.kind != Timestamp.KIND
        for text in _words(entry.payload, map(state.archive.blob, set(entry.blobs) - left_out))
    )
    _refuse(
        _faults(state, texts),
        "A reply can be recorded again with --redact --replace. The plan and its amendments are "
        "part of the chain for good: publish the report and the packets instead, after "
        "`answerprobe audit redact STUDY --records`.",
    )


def typed_texts(state: AuditState) -> set[str]:
    """Return what people typed into public entries, as against the plan's words and ours."""
    entries = (each for each in state.archive.entries() if not is_private(each.kind))
    return {text for entry in entries for _, text in _typed(entry.payload or {})}


def _faults(state: AuditState, texts: Iterable[tuple[str, str]]) -> Iterator[str]:
    matter, typed = private_matter(state).in_records(), typed_texts(state)
    # A published copy does not know which numbers were allowed, so none is refused by its shape.
    sought = {False: matter.anywhere(), True: matter.in_typed_text(by_shape=False)}
    for place, text in texts:
        if found := sought[text in typed].first_in(text):
            yield f'{place} holds "{found}"'


def _refuse(faults: Iterable[str], way: str) -> None:
    if lines := list(dict.fromkeys(faults)):
        more = [f"and {len(lines) - _MOST_SHOWN:,} more"] * (len(lines) > _MOST_SHOWN)
        listed = "\n  ".join(lines[:_MOST_SHOWN] + more)
        raise InputError(
            f"Nothing was written, since private matter would be in it:\n  {listed}\n"
            f"{way}\n{_ALLOW}"
        )


def _typed(payload: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    return ((key, payload[key]) for key in _TYPED if key in payload)


def _words(payload: object, blobs: Iterable[bytes]) -> Iterator[str]:
    yield from strings_in(payload)
    yield from (blob.decode(errors="replace") for blob in blobs)


def _about(payload: Mapping[str, Any] | None) -> str:
    return f" of {id_in(payload['slot'])}" if payload and "slot" in payload else ""
