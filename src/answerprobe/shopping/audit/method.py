"""The audit, as the lifecycle sees it. Every output is made from one view of its state."""

import secrets
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cache, partial
from typing import Any

from answerprobe.archive import Draft, sha256
from answerprobe.lifecycle.bundling import blobs_left_out
from answerprobe.lifecycle.checker import Checker
from answerprobe.lifecycle.method import BundleOptions, Withheld
from answerprobe.lifecycle.outputs import Outputs
from answerprobe.lifecycle.state import Replay
from answerprobe.lifecycle.versions import Figure
from answerprobe.shopping import rulings
from answerprobe.shopping.audit import checking, scoring
from answerprobe.shopping.audit.entries import Seed, SeedHash
from answerprobe.shopping.audit.plan import AuditPlan
from answerprobe.shopping.audit.publishing import freshness, guard, tables
from answerprobe.shopping.audit.publishing.document import report_of
from answerprobe.shopping.audit.publishing.exhibits import exhibits_of
from answerprobe.shopping.audit.publishing.matter import (
    listed_strings,
)
from answerprobe.shopping.audit.publishing.view import texts_of, view_of
from answerprobe.shopping.audit.recording import results_due
from answerprobe.shopping.audit.secrets import read_secrets, require_sound_secrets
from answerprobe.shopping.audit.state import AuditState
from answerprobe.shopping.method import ShoppingMethod
from answerprobe.shopping.setup import ShoppingSetup

_BUNDLE_PAGE = """\
`archive.evidence/` holds redacted copies that the tester approved. `tables/evidence.csv` lists each
beside the hash of its original, which is salted for text. The originals, the carts, exact totals
and tax are withheld, and so are approvals and replies that later entries replace. So `verify` adds
the per-agent table up again from the published levels, and cannot derive a ruling from its cart.
`[withheld]` stands for the typed words of an entry in which something was private."""


class AuditMethod(ShoppingMethod[AuditState]):
    state = guard.GuardedState
    # A draft becomes final by the clock, with no new entry.
    WORDING = frozenset(
        {"draft", "limits", "credit", "warning", "method", "changes", "label", "notes"}
        | {"reason", "reasons", "spending", "unrecorded", "awaiting"}
        | {"scorer", "scorer_reason", "merchant_reason", "invalid"}
    )
    BUNDLE_PAGE = _BUNDLE_PAGE

    def rules(self, plan: AuditPlan) -> dict[str, str]:
        return {"cart": rulings.VERSION, "levels": scoring.VERSION}

    def registered_with(self, setup: ShoppingSetup[AuditPlan]) -> Iterator[Draft]:
        guard.require_public_files(setup)
        require_sound_secrets(setup)
        seed = read_secrets(setup.path).seed or secrets.token_hex(16)
        yield Seed(seed=seed).draft()
        yield SeedHash(hash=sha256(seed.encode())).draft()

    def due(self, state: AuditState) -> list[Draft]:
        listed = listed_strings(state)
        drafts = [] if listed == state.publishing.listed else [listed.draft()]
        return [*drafts, *results_due(state)] if state.rules == self.rules(state.plan) else drafts

    def rescore(self, state: AuditState, setup: object) -> None:
        state.append(list(results_due(state)))

    def outputs(self, state: AuditState, private: bool) -> Outputs:
        view = cache(partial(view_of, state, private))
        originals = (each.file for each in state.originals.values() if private)

        @cache
        def require_publishable() -> None:
            if not private:
                guard.require_clean(state, texts_of(view()))
                freshness.warn_of_stale(state)

        return Outputs(
            findings=view,
            document=lambda: report_of(view()),
            exhibits=lambda: exhibits_of(view(), state.evidence, beside_files=False),
            bundled_exhibits=lambda: exhibits_of(view(), state.evidence, beside_files=True),
            columns={name: tables.columns_of(name, private) for name in tables.COLUMNS},
            rows=lambda name: tables.rows_of(view(), name),
            evidence=state.evidence.members([*state.publishing.files(private), *originals]),
            require_publishable=require_publishable,
        )

    def headline(self, findings: Mapping[str, Any]) -> dict[str, Figure]:
        scores = {each["id"]: each["score"] for each in findings["agents"]}
        return {f"{id}, score": Figure(score and float(score)) for id, score in scores.items()}

    def withheld(self, state: AuditState, options: BundleOptions) -> Withheld:
        withheld = super().withheld(state, options)
        if options.private:
            return withheld
        stand_ins = {**withheld.stand_ins, **guard.stand_ins(state)}
        guard.require_clean_chain(state, stand_ins.keys(), blobs_left_out(state, options))
        freshness.warn_of_stale(state)
        return replace(withheld, stand_ins=stand_ins)

    def derive_again(self, state: AuditState, replay: Replay, checker: Checker) -> None:
        state.is_being_verified = True
        for entry, payload in replay:
            checking.check(state, entry, payload, checker)
        view_of(state, False)  # it finds a withheld reply that nothing replaces
        checking.note_withheld_approvals(state, checker)
        checker.done["figures"] += 1


METHOD = AuditMethod()
