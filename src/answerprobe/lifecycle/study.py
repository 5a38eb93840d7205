"""A study of any method, opened from its file, its archive or a bundle."""

import secrets
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from copy import copy
from functools import cached_property
from pathlib import Path
from typing import Generic, Self

from answerprobe.archive import Reader, Writer, require_nothing_rescued
from answerprobe.calling.addresses import require_public_addresses
from answerprobe.calling.keys import Scrubber
from answerprobe.errors import ArchiveError, InputError, PlanChangedError
from answerprobe.lifecycle.amending import Proposal, note_libraries
from answerprobe.lifecycle.bundling import Bundled, write_bundle
from answerprobe.lifecycle.entries import Registration, listed_files, software
from answerprobe.lifecycle.history import history_text
from answerprobe.lifecycle.in_force import (
    require_dated_files,
    require_in_force,
    restore_dated_files,
)
from answerprobe.lifecycle.method import AnySetup, BundleOptions, Method
from answerprobe.lifecycle.outputs import Format, Outputs
from answerprobe.lifecycle.plans import require_no_secrets
from answerprobe.lifecycle.setup import StudyFile, authority_url, require_method
from answerprobe.lifecycle.state import NotRegisteredError, Stamped, State, registered_archive
from answerprobe.lifecycle.timestamps import TimestampError, require_extra
from answerprobe.lifecycle.verification import Verification
from answerprobe.lifecycle.verifying import verify
from answerprobe.terminal import say


class OpenStudy(Generic[State, AnySetup]):
    """Steps that read go by the archive alone, and never change it."""

    def __init__(
        self, method: Method[State, AnySetup], source: StudyFile | AnySetup | Reader | Path
    ) -> None:
        """`source` is a study file, a study built in code, or an archive: open, or by its path."""
        self.method, self._source = method, source
        self.file = source.path if isinstance(source, StudyFile) else None
        if isinstance(source, StudyFile):
            require_method(source.path, source.method, method.state.METHOD)
        self.round: int | None = None
        """The one that steps which read are of. None is the latest."""
        self.confirm: Callable[[Proposal[State]], None] = lambda _: None
        """Called before the study is moved to today's rules. It may raise to prevent that."""
        self._unstamped: str | None = None
        """The seal for which the authority has just failed."""

    @classmethod
    def load(cls, method: Method[State, AnySetup], path: Path) -> Self:
        """Read a study file now, and raise an InputError that lists its mistakes."""
        study = cls(method, StudyFile.read(path))
        study.archive = study.setup.archive
        return study

    @cached_property
    def archive(self) -> Path:
        source = self._source
        if isinstance(source, Reader):
            return source.path
        return source if isinstance(source, Path) else source.archive

    @property
    def is_read_only(self) -> bool:
        return isinstance(self._source, Reader | Path)

    @cached_property
    def setup(self) -> AnySetup:
        if isinstance(self._source, Reader | Path):
            raise self._is_only_read()
        if isinstance(self._source, StudyFile):
            return self.method.read_setup(self._source)
        return self._source

    @contextmanager
    def reading(self) -> Iterator[State]:
        with self._opened_to_read() as archive:
            yield self._caught_up(archive)

    @contextmanager
    def reporting(self, form: Format, private: bool = False) -> Iterator[tuple[State, Outputs]]:
        """Yield what a report needs. Only a page, which holds the answers, must read them all."""
        self._require_view(private)
        with self._opened_to_read() as archive:
            if form != "html" and (cached := self.method.cached_report(archive, self.round)):
                yield cached
            else:
                state = self._caught_up(archive)
                yield state, self.method.report_outputs(state, private)

    def of_round(self, number: int | None) -> Self:
        view = copy(self)
        view.round = number
        return view

    def in_force(self) -> State | None:
        """Return the state, if the study is registered and its files say what is in force."""
        setup = self._ready_setup()
        with suppress(NotRegisteredError), self.of_round(None).reading() as state:
            require_in_force(setup, state)
            return state
        return None

    @contextmanager
    def locked(self, state: State) -> Iterator[State]:
        """Open a state that was read before for writing, and take in what has come since."""
        if self.is_read_only:
            raise self._is_only_read()
        require_nothing_rescued(self.archive)
        with Writer(self.archive) as state.archive:
            yield state.catch_up()

    @contextmanager
    def writing(self, known: State | None = None) -> Iterator[State]:
        """Lock the archive, once the study is registered and its files say what is in force."""
        setup, self._unstamped = self._ready_setup(), None
        with Writer(setup.archive) as archive:
            if archive.is_empty():
                self._register(archive)
            state = known or self.method.state(archive, self.file)
            state.archive = archive
            require_in_force(setup, state.catch_up())
            for path in restore_dated_files(state, setup.amendments):
                say(f"Wrote {path}, which an interrupted amendment had not.")
            state.append(self.method.due(state))
            if self._plan_lacks_token(state):
                self.stamp(state)
            yield state
            self.stamp(state)

    def register(self) -> str:
        """Freeze the plan, unless it is frozen already, and return the registration's seal."""
        state = self.in_force()
        if state and not self.method.due(state) and not self._plan_lacks_token(state):
            return state.registration_seal
        with self.writing(state) as state:
            return state.registration_seal

    def timestamp(self, authority: str | None) -> Stamped:
        """Archive a token for the newest seal, or raise TimestampError."""
        if authority is None and (authority := self.setup.timestamp_authority) is None:
            raise InputError(
                "Give an authority's address, or set timestamp_authority in the study."
            )
        try:
            url = authority_url(authority)
        except ValueError as error:
            raise InputError(f"The authority: {error}.") from None
        require_extra()
        with self.reading() as state:
            pass
        with self.locked(state):
            _add_timestamp(state, url)
        return state.timestamps[-1]

    def stamp(self, state: State) -> None:
        """Get a token for what is new, if the study names an authority. A failure stops nothing."""
        url = self.setup.timestamp_authority
        if url and state.head is state.last and state.seal != self._unstamped:
            try:
                _add_timestamp(state, url)
            except (TimestampError, InputError) as error:
                self._unstamped = state.seal
                say(f"{error} Nothing is lost. `answerprobe timestamp STUDY` tries again.")

    def has_older_rules(self, state: State) -> bool:
        return state.rules != self.method.rules(state.plan)

    def use_todays_rules(self, state: State) -> None:
        """Call this before new results are archived, since no figure may mix versions."""
        if self.has_older_rules(state):
            reason = f"New results are scored by the rules of {software()}, so all others are too."
            proposal = Proposal(self.method, self.setup, state, None, reason)
            self.confirm(proposal)
            dated = proposal.commit()
            self.stamp(state)
            say(
                "The study had rules that this release no longer has. It was moved to today's by "
                f"the amendment {dated}, and scored again."
            )
        note_libraries(self.method, state)

    def propose(self, file: Path | None, reason: str | None) -> Proposal[State]:
        setup = self._ready_setup()
        with self.of_round(None).reading() as state:
            return Proposal(self.method, setup, state, file, reason)

    def amend(self, proposal: Proposal[State]) -> tuple[Path, str]:
        """Archive an amendment, and return its dated file and its seal."""
        seal = proposal.state.seal
        with self.locked(proposal.state) as state:
            if state.seal != seal:
                raise ArchiveError(f"{self.archive} grew meanwhile. Try the amendment again.")
            dated = proposal.commit()
            self.stamp(state)
        return dated, state.amendments[-1].seal

    def restore_amendments(self) -> list[Path]:
        """Write the amendment files that are missing, and return their paths."""
        folder = self.setup.amendments
        with self.reading() as state:
            written = restore_dated_files(state, folder)
            require_dated_files(state, folder)
        return written

    def outputs(self, state: State, private: bool = False) -> Outputs:
        self._require_view(private)
        return self.method.outputs(state, private)

    def history(self) -> str:
        with self._at_registration() as state:
            return history_text(state)

    def verify(
        self, seal: str | None, report: Path | None, roots: Path | None = None
    ) -> Verification:
        with self._at_registration(for_author=False) as state:
            done = verify(self.method, state, seal, report, roots)
            if self.file and state.amendments:
                try:
                    require_dated_files(state, self.setup.amendments)
                except PlanChangedError as error:
                    raise ArchiveError(f"The archive holds, but {error}") from None
        return done

    def bundle(self, target: Path, options: BundleOptions) -> Bundled:
        self._require_view(options.private)
        with self.of_round(None).reading() as state:
            return write_bundle(self.method, state, target, options)

    @contextmanager
    def _at_registration(self, *, for_author: bool = True) -> Iterator[State]:
        """Unless it is `for_author`, the state draws on nothing beside the archive."""
        with self._opened() as archive:
            yield self.method.state(archive, self.file if for_author else None)

    @contextmanager
    def _opened_to_read(self) -> Iterator[Reader]:
        try:
            with self._opened() as archive:
                yield archive
        except NotRegisteredError:
            require_nothing_rescued(self.archive)
            raise

    def _caught_up(self, archive: Reader) -> State:
        state = self.method.state(archive, self.file).catch_up()
        state.select(self.round)
        return state

    def _opened(self) -> AbstractContextManager[Reader]:
        if isinstance(self._source, Reader):
            return nullcontext(self._source)
        return registered_archive(self.archive)

    def _ready_setup(self) -> AnySetup:
        require_nothing_rescued(self.setup.archive)
        # A missing extra must show before the moment for a token has passed.
        if self.setup.timestamp_authority:
            require_extra()
        return self.setup

    def _plan_lacks_token(self, state: State) -> bool:
        covered = state.timestamps[-1].amendments if state.timestamps else None
        return bool(self.setup.timestamp_authority) and covered != len(state.amendments)

    def _register(self, archive: Writer) -> None:
        method, setup, scrub = self.method, self.setup, Scrubber(self.setup.connections)
        require_public_addresses(setup.name, setup.plan.payload())
        require_no_secrets(setup.name, [setup.plan])
        files = {path: scrub.file(path, content) for path, content in setup.files.items()}
        registration = Registration(
            method=method.state.METHOD,
            plan=setup.plan.payload(),
            files=listed_files(files, {*setup.plan.named_files()}),
            rules=method.rules(setup.plan),
            seed=secrets.token_hex(16),
            software=software(),
            libraries=method.libraries(),
            pilots=method.pilots(setup) or None,
        )
        archive.append([registration.draft(*files.values()), *method.registered_with(setup)])

    def _require_view(self, private: bool) -> None:
        if private and not self.method.HAS_PRIVATE_VIEW:
            raise InputError("--private is for shopping studies. This study has no such view.")

    def _is_only_read(self) -> InputError:
        return InputError(
            f"{self.archive} is opened alone, for reading. This needs the study file."
        )


def _add_timestamp(state: State, url: str) -> None:
    from answerprobe.lifecycle.timestamps.authority import add_timestamp  # it needs the extra

    add_timestamp(state, url)
