"""Take a tester through a run, or through a correction. The archive is locked only to write."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, get_args

from answerprobe.errors import InputError
from answerprobe.lifecycle.study import OpenStudy
from answerprobe.shopping.audit.dialogue import BACK, AgainError, Dialogue, Terminal
from answerprobe.shopping.audit.entries import RunRecord
from answerprobe.shopping.audit.interview import Interview, answers_in
from answerprobe.shopping.audit.plan import EvidenceKind
from answerprobe.shopping.audit.recording import last_attempt
from answerprobe.shopping.audit.run_findings import RunFindings
from answerprobe.shopping.audit.secrets import read_secrets
from answerprobe.shopping.audit.state import AuditState
from answerprobe.shopping.audit.status import draft_path

_KEYS = f"Enter takes the answer in [brackets], and {BACK} goes back. Ctrl-C keeps your answers."


class Guide:
    def __init__(
        self, opened: OpenStudy[AuditState, Any], id: str, terminal: Terminal, *, correct: bool
    ) -> None:
        with opened.reading() as state:
            run = state.run(id)
        self._terminal, self._earlier = terminal, last_attempt(run).record if correct else None
        path = draft_path(opened.archive, run, correction=correct)
        known = {f"evidence.{kind}": "" for kind in get_args(EvidenceKind)}
        known = known | answers_in(self._earlier) if self._earlier else {}
        self._dialogue = Dialogue(terminal, path, known)
        account = read_secrets(opened.setup.path).accounts.get(run.agent.id)
        self._interview = Interview(run, self._dialogue, account, state.last_scorer)

    def lead(self, write: Callable[[dict[str, Any]], RunFindings]) -> RunFindings:
        """Ask until the tester accepts a record, and `write` does too."""
        self._terminal.say(_KEYS)
        if self._dialogue.resumed:
            self._terminal.say("Going on from the answers that you gave before.")
        while True:
            with suppress(AgainError):
                data = self._answered()
                self._dialogue.confirm()
                try:
                    written = write(_with_unasked(data, self._earlier))
                except InputError as error:
                    self._terminal.say(f"\n{error}")
                    continue
                self._dialogue.discard()
                return written

    def _answered(self) -> dict[str, Any]:
        while True:
            try:
                return self._interview.record()
            except InputError as error:
                self._terminal.say(f"\n{error}")
                self._dialogue.confirm()


def _with_unasked(data: dict[str, Any], earlier: RunRecord | None) -> dict[str, Any]:
    """A file may have said more about a line than the questions cover, and that stays."""
    if earlier and earlier.cart and "cart" in data:
        old, cart = earlier.cart, data["cart"]
        cart["attributes"] = old.attributes | cart.get("attributes", {})
        for line, was in zip(cart["lines"], old.lines, strict=False):
            if line["name"] == was.name:
                line |= was.payload() | line | {"attributes": was.attributes | line["attributes"]}
    return data
