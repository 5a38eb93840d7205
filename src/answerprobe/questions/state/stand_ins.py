"""What stands in for a withheld payload: its countable part, and none of its words or links."""

from typing import Any

_Json = dict[str, Any]

_ABOUT = ("slot", "attempt", "basis", "version")
_CALL = ("origin", "provider", "collected_at", "seconds", "sent", "cost", "retry_due")
_COUNTED = ("refused", "result", "asked", "stated_rightly", "unpublished", "other_language")
_WITHHELD = "withheld"


def stand_in(kind: str, payload: _Json) -> _Json | None:
    """Return None for a kind of entry that is never withheld. A stand-in is its own stand-in."""
    about = _kept(payload, *_ABOUT)
    if kind in ("attempt", "judge_attempt"):
        exchanges = [_kept(exchange, "status") for exchange in payload["exchanges"]]
        return about | _kept(payload, *_CALL) | {"exchanges": exchanges}
    if kind in ("reading", "judge_reading", "rereading"):
        reading = _kept(payload["reading"], "outcome", "model", "searched", "usage")
        blank: _Json = {"cited": [], "search_errors": []}
        return about | _kept(payload, "attempt_entry") | {"reading": reading | blank}
    if kind in ("verdicts", "adjudication"):
        blank = {"quote": "", "start": 0, "end": 0, "value": _WITHHELD, "reason": _WITHHELD}
        claims = [
            _kept(claim, "fact", "kind", "verdict", "by") | blank
            for claim in payload["assessment"]["claims"]
        ]
        about["assessment"] = _kept(payload["assessment"], *_COUNTED) | {"claims": claims}
        if decision := payload.get("adjudication"):
            about["adjudication"] = _kept(decision, "adjudicator", "verdict", "claim", "fact")
            about["adjudication"]["reason"] = _WITHHELD
        return about | _kept(payload, "judge_reading", "rejected")
    if kind == "review":
        return about | _kept(payload, "sample", "reviewer", "opinion")
    return None


def _kept(payload: _Json, *keys: str) -> _Json:
    return {key: payload[key] for key in keys if key in payload}
