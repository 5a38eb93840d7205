"""Amend a registered plan: work out the effect first, then archive it."""

from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Generic

import tomli_w

from answerprobe.calling.addresses import require_public_addresses
from answerprobe.calling.keys import Scrubber
from answerprobe.errors import ArchiveError, InputError
from answerprobe.lifecycle.entries import Amendment, Labelled, Libraries, listed_files, software
from answerprobe.lifecycle.in_force import (
    edited_outline,
    require_dated_files,
    require_unedited,
    restore_dated_files,
    write_partial,
)
from answerprobe.lifecycle.method import AnySetup, Method
from answerprobe.lifecycle.plans import require_no_secrets
from answerprobe.lifecycle.state import State, StudyState, timing_text
from answerprobe.lifecycle.versions import release_with
from answerprobe.terminal import at_most

_MOST_CHANGES = 50


class Proposal(Generic[State]):
    """An amendment that fits the study. Making one writes nothing."""

    def __init__(
        self,
        method: Method[State, AnySetup],
        setup: AnySetup,
        state: State,
        file: Path | None,
        reason: str | None,
    ) -> None:
        """Take it from `file`, or else from the edits to the study's files, with a `reason`.

        Either way the study moves to this release's rules, since it has no others to score by.
        """
        if file and reason is not None:
            raise InputError("An amendment file holds its own reason. Give one or the other.")
        require_dated_files(state, setup.amendments)
        try:
            release_with(state.rules, method.rules(state.plan), str(state.archive.path))
        except ArchiveError as unknown:  # they may be newer, and no study moves backwards
            raise InputError(str(unknown)) from None
        self._method, self._setup, self.state = method, setup, state
        place = str(file or setup.name)
        self._editor = editor = method.editor(setup, state, place)
        if file:
            reason = editor.apply(file)
        else:
            editor.parts = {part: dict(each) for part, each in edited_outline(setup, state).items()}
        if not (reason and reason.strip()):
            raise InputError("An amendment needs a reason.")
        self._reason = reason.strip().encode(errors="replace").decode()
        self.plan = editor.plan()
        if file:
            require_unedited(setup, state, self.plan)
        if self.plan.name != state.plan.name:
            raise InputError(f"{place}: name: cannot be amended, since folders are named by it.")
        require_no_secrets(place, [self.plan, setup.plan], state.plans)
        self.rules = method.rules(self.plan)
        self.changes = state.changes_to(self.plan, self.rules)
        if not self.changes:
            message = f"{place} changes nothing in the plan."
            if not file and setup.plan.outline() != state.plan.outline():
                message += (
                    " Where it differs, an amendment file prevails; only another undoes that."
                )
            raise InputError(message)

    def describe(self) -> Labelled:
        return effect_fields(self.state, self.plan, self.rules)

    def commit(self) -> Path:
        """Archive it with the results that it calls for, and return its dated file.

        The state must be open for writing.
        """
        state, setup, editor = self.state, self._setup, self._editor
        now, seen = datetime.now(UTC).replace(microsecond=0), state.results_seen()
        dated = setup.amendments / f"{len(state.plans):03}-{now:%Y-%m-%d}.toml"
        if dated.exists():
            raise InputError(f"The amendment is to be written as {dated}. Move that file away.")
        # Without its first two keys, the dated file is an amendment file like any other.
        head = {"date": now, editor.seen_key: seen, "reason": self._reason}
        if state.rules != self._method.rules(state.plan):
            head["rules"] = "current"
        kept = [each.payload() for each in (self.plan, setup.plan, *editor.connections.values())]
        require_public_addresses("The amendment", kept, state.plan.payload())
        changes = editor.file_between(state.plan.outline(), self.plan.outline())
        content = tomli_w.dumps(head | changes).encode()
        scrub = Scrubber([*setup.connections, *editor.connections.values()])
        files = {
            path: scrub.file(path, each) for path, each in (setup.files | editor.files).items()
        }
        amendment = Amendment(
            reason=self._reason,
            plan=self.plan.payload(),
            written=None if setup.plan == self.plan else setup.plan.payload(),
            rules=self.rules,
            seen=seen,
            file=listed_files({dated.name: content})[0],
            files=listed_files(files, {*self.plan.named_files(), *setup.plan.named_files()}),
            settings={id: each.payload() for id, each in editor.connections.items()} or None,
            software=software(),
        )
        partial = write_partial(dated, content)
        try:
            # In one transaction, or a crash would leave answered slots looking unasked.
            with state.writer.transaction():
                note_libraries(self._method, state)
                state.append([amendment.draft(content, *files.values())])
                self._method.rescore(state, setup)
        except Exception:
            partial.unlink()
            raise
        restore_dated_files(state, setup.amendments)
        return dated


def note_libraries(method: Method[State, Any], state: State) -> None:
    if (versions := method.libraries()) != state.libraries:
        state.append([Libraries(versions=versions).draft()])


def effect_fields(
    state: StudyState[Any], plan: Any, rules: dict[str, str]
) -> Iterator[tuple[str, str]]:
    for change in at_most(_MOST_CHANGES, state.changes_to(plan, rules)):
        yield "change", change
    yield from state.effect_of(plan, rules)
    yield "made", timing_text(state.results_seen(), state.RESULT)
