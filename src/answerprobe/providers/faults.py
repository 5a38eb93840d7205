"""What a failed reply means for its slot, and for the next try."""

import json
import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Any, Literal

from answerprobe.providers.body import Json, at, parse
from answerprobe.providers.endings import OUTCOMES, Ending
from answerprobe.providers.replies import Reply
from answerprobe.providers.streams import unstreamed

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
_BLOCK_CODE = re.compile(
    r"content_?filter(ed)?|(?!data_)\w+_policy|\w*policy_?violation(error)?|invalid_prompt|safety"
    r"|moderation(_blocked)?|prohibited_content|data_?inspection_?failed|guardrail_intervened"
    r"|\w*sensitive_?content_?detected(\.\w+)?"
)
_BLOCK_WORDS = re.compile(
    r"\b(input|prompt|content|output|response|message) (was|has been|is|got) flagged"
    r"|requires moderation|content management policy|contentpolicyviolation|content exists risk"
    r"|(blocked|filtered|rejected|flagged) (by|due to|as a result of)[\w' ]{0,30}"
    r" (content[ _](filter|policy|moderation)|safety (system|filter)|moderation|guardrail)"
    r"|violat\w+ [\w' ]{0,20}(usage (guidelines|polic)|content polic)|inappropriate content"
    r"|considered high risk|unsafe or sensitive content"
)
_BANNED = re.compile(
    r"suspended|terminated|deactivated|banned|(account|key) [\w ]{0,20}(flag|block)"
)
_FULL_WINDOW = re.compile(r"context_(length|window)_exceeded")
_IN_FLIGHT = re.compile(r"in[_ -]flight[_ ]budget")
# An error inside an HTTP 200 may have a word for its code, or only a message.
_STATUS_BY_WORDS = {
    429: re.compile(r"rate[ _-]?limit|too[ _]many[ _]requests|resource_exhausted|throttl"),
    402: _NO_CREDIT,
    401: _BAD_KEY,
    404: _BAD_MODEL,
    400: re.compile(r"invalid_request|invalid_argument"),
}
# MiniMax answers 200 to everything, and has its own numbers in `base_resp`.
_MINIMAX = {"1002": 429, "1004": 401, "1008": 402, "2013": 400, "2049": 401} | dict.fromkeys(
    ("1026", "1027"), "content_filter"
)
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
    body = parse(unstreamed(reply.body))
    error = _error_in(body)
    said = json.dumps(error).lower() if error else ""
    status = reply.status or 0
    if 200 <= status < 300:
        if not error:
            return _fault_in_ending(body, is_streamed=parse(reply.body) is None)
        status = _status_in(error, said) or status
    # An HTTP 200 can have a Retry-After that means nothing.
    wait = (
        None
        if reply.status == 200 and status not in (402, 429)
        else _wait(reply.headers, said, now)
    )
    if _IN_FLIGHT.search(said) or (
        status == 402 and wait is not None and not _NO_CREDIT.search(said)
    ):
        return Fault("rate_limit", wait)  # the credit is only held for the calls in flight
    if cause := _account_fault(status, said):
        return Fault("account", cause=cause)
    if status == 429:
        return Fault("rate_limit", wait)
    if reply.status == 200 and is_blocked(body):
        return Fault("final")
    usual = not 400 <= status < 500 or status in (408, 409)
    retry = {"true": True, "false": False}.get(reply.headers.get("x-should-retry", ""), usual)
    return Fault("passing" if retry else "final", wait)


def is_blocked(body: Json | None) -> bool:
    """Whether the error in `body` is a content filter's ruling on this question or its answer."""
    error = _error_in(body)
    said = json.dumps(error).lower()
    inner = [error, *(at(error, key) for key in ("innererror", "inner_error", "metadata"))]
    codes = [at(each, key) for each in inner for key in ("code", "type", "error_type")]
    by_code = any(_BLOCK_CODE.fullmatch(str(code).lower()) for code in codes)
    return (by_code or bool(_BLOCK_WORDS.search(said))) and not _BANNED.search(said)


def error_ending(body: Json) -> Ending:
    """Return the outcome of an HTTP 200 that holds an error."""
    reason = f"error inside an HTTP 200: {error_message(body)}"
    # Where a gateway calls it its own fault, that stands, whatever its upstream host said.
    if is_blocked(body) and (_status_in(_error_in(body), "") or 0) < 500:
        return "refused", reason
    is_full = _FULL_WINDOW.search(str(at(_error_in(body), "code")))
    return "truncated" if is_full else "failed", reason


def error_message(body: Json | None) -> str:
    """Return the provider's own words for the error in `body`, or nothing."""
    error = _error_in(body)
    words = at(error, "message") or error or ""
    text = words if isinstance(words, str) else json.dumps(words, ensure_ascii=False)
    return " ".join(text[:_LONGEST_MESSAGE].split())


def has_error(body: Json) -> bool:
    """Whether a body that may hold an answer says that something went wrong."""
    return bool(_flagged_error(body))


def _flagged_error(body: Json) -> Any:
    if error := body.get("error") or at(_first(body, "choices"), "error"):
        return error
    if (code := at(body, "base_resp", "status_code")) in (None, 0, "0", 200):
        return None
    words = at(body, "base_resp", "status_msg") or f"status_code {code}"
    return {"code": _MINIMAX.get(str(code)), "message": words}


def _error_in(body: Json | None) -> Any:
    if not body:
        return None
    flat = body if isinstance(body.get("message"), str) else None
    return _flagged_error(body) or body.get("detail") or flat


def _first(body: Json | None, key: str) -> Any:
    items = at(body, key)
    return items[0] if isinstance(items, list) and items else None


def _status_in(error: Any, said: str) -> int | None:
    for key in ("code", "status", "status_code"):
        if re.fullmatch("[45][0-9][0-9]", code := str(at(error, key))):
            return int(code)
    return next((status for status, words in _STATUS_BY_WORDS.items() if words.search(said)), None)


def _fault_in_ending(body: Json | None, *, is_streamed: bool) -> Fault:
    """A whole reply whose ending cannot be read would only be bought again with the same one."""
    choice = _first(body, "choices")
    word = at(choice, "finish_reason") or at(_first(body, "candidates"), "finishReason")
    word = word or at(body, "stop_reason") or at(body, "stopReason")
    if word == "PUP_LIMITED_DISABLED":
        return Fault("account", cause="the account is disabled")
    if word:
        return Fault("passing" if str(word).lower() in OUTCOMES else "final")
    return Fault("final" if at(choice, "message", "content") and not is_streamed else "passing")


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
    return "access was denied" if status == 403 else None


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
