"""What a failed reply means for the next try."""

import json
import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Any, Literal

from answerprobe.providers.body import Json, at, count, parse
from answerprobe.providers.replies import Reply

_LONGEST_MESSAGE = 400
_BAD_KEY = re.compile(
    r"(invalid|incorrect)[ _-](x-)?api[ _-]key|api[ _]key[ _](not valid|invalid|expired)"
)
_BAD_MODEL = re.compile(
    r"model[ _]not[ _]found|invalid[ _]model|not a valid model|model_decommissioned"
    r"|model\b.{0,200}\b(does not exist|is not found)"
)
_NO_CREDIT = re.compile(
    r"insufficient[ _](quota|credits?|balance)|credit balance|spending limit|available credits"
    r"|billing_hard_limit|api usage limits"
)
_DAILY = re.compile(r"per[ _-]?day|daily (limit|quota)|limit: 0\b")
_MODERATED = re.compile(r"moderation|flagged|content[ _](policy|filter)|usage guidelines")
_BODY_DELAY = re.compile(r'"retrydelay": "(\d+(?:\.\d+)?)s"')


@dataclass(frozen=True)
class Fault:
    kind: Literal["passing", "rate_limit", "final", "account"]
    """Try again; slow the account and try again; give up on the slot; stop the assistant."""
    wait: float | None = None
    """The seconds that the provider asked for."""
    cause: str | None = None
    """What stops the assistant."""


def diagnose(reply: Reply, now: datetime) -> Fault:
    """Classify the last reply of an attempt that settled nothing."""
    if reply.breakdown and reply.breakdown.kind == "not_sent":
        return Fault("account", cause="its request cannot be made")
    if reply.breakdown:
        return Fault("final" if reply.breakdown.kind == "too_large" else "passing")
    error = _error_in(parse(reply.body))
    said = json.dumps(error).lower() if error else ""
    status = reply.status or 0
    if 200 <= status < 300:
        status = count(at(error, "code")) or status
    if cause := _account_fault(status, said):
        return Fault("account", cause=cause)
    wait = None if reply.status == 200 else _wait(reply.headers, said, now)
    if status == 429:
        return Fault("rate_limit", wait)
    usual = not 400 <= status < 500 or status in (408, 409)
    retry = {"true": True, "false": False}.get(reply.headers.get("x-should-retry", ""), usual)
    return Fault("passing" if retry else "final", wait)


def error_message(body: Json | None) -> str:
    """Return the provider's own words for the error in `body`, or nothing."""
    error = _error_in(body)
    words = at(error, "message") or error or ""
    text = words if isinstance(words, str) else json.dumps(words, ensure_ascii=False)
    return " ".join(text[:_LONGEST_MESSAGE].split())


def _error_in(body: Json | None) -> Any:
    if not body:
        return None
    choices = body.get("choices")
    in_choice = at(choices[0], "error") if isinstance(choices, list) and choices else None
    flat = body if isinstance(body.get("message"), str) else None
    return body.get("error") or in_choice or body.get("detail") or flat


def _account_fault(status: int, said: str) -> str | None:
    if 300 <= status < 400:
        return "the address redirects elsewhere; check api_base"
    if not 400 <= status < 500:
        return None
    if status == 402 or _NO_CREDIT.search(said):
        return "the quota or credit is spent"
    if status == 429:
        # Gemini words a per-minute limit like a spent account, and tells them apart by its id.
        spent = "exceeded your current quota" in said and not re.search(
            "perminute|retrydelay", said
        )
        return "the quota is spent, at least for today" if spent or _DAILY.search(said) else None
    if status == 404 or _BAD_MODEL.search(said):
        return "the model or the address is unknown"
    if status in (401, 407) or _BAD_KEY.search(said):
        return "the key was rejected"
    return "access was denied" if status == 403 and not _MODERATED.search(said) else None


def _wait(headers: dict[str, str], said: str, now: datetime) -> float | None:
    waits = [float(delay) for delay in _BODY_DELAY.findall(said)]
    for header, per_second in (("retry-after-ms", 1000), ("retry-after", 1)):
        if re.fullmatch(r"[0-9]+(\.[0-9]+)?", headers.get(header, "")):
            waits.append(float(headers[header]) / per_second)
    if until := _date(headers.get("retry-after")):
        # The server's own clock is the one that its date refers to.
        waits.append(max(0, (until - (_date(headers.get("date")) or now)).total_seconds()))
    return max(waits, default=None)


def _date(header: str | None) -> datetime | None:
    with suppress(ValueError, OverflowError):
        moment = parsedate_to_datetime(header or "")
        return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
    return None
