"""Get a token for an archive's seal from an authority, which is sent a hash and nothing else."""

import asyncio
from datetime import UTC, datetime
from typing import Any
from urllib.parse import urlsplit

import httpx

from answerprobe.archive import sha256
from answerprobe.calling.control import Control
from answerprobe.calling.network import Network, Recording, tls_context
from answerprobe.lifecycle.entries import Timestamp
from answerprobe.lifecycle.state import StudyState
from answerprobe.lifecycle.timestamps import CLOCK_TOLERANCE, TimestampError, time_text
from answerprobe.lifecycle.timestamps.tokens import BadTokenError, Token, request_for
from answerprobe.terminal import say

TIMEOUT_SECONDS = 15.0
_MOST_BYTES = 200_000


def add_timestamp(state: StudyState[Any], url: str) -> None:
    """Archive a token, or raise TimestampError. Nothing that `verify` would fault is archived."""
    seal, host = state.seal, urlsplit(url).netloc
    request = request_for(seal)
    try:
        token = Token(reply := _post(url, request.as_bytes()), seal)
        if token.nonce != request.nonce:
            raise BadTokenError("answers another request")
    except BadTokenError as fault:
        raise TimestampError(f"No timestamp from {host}: the token {fault}.") from None
    except _NoReplyError as fault:
        raise TimestampError(f"No timestamp from {host}: {fault}.") from None
    state.append(
        [Timestamp(seal=seal, time=token.time, authority=host, token=sha256(reply)).draft(reply)]
    )
    if abs(token.time - datetime.now(UTC)) > CLOCK_TOLERANCE:
        say(
            f"By the clock of {host} it is {time_text(token.time)}. Check this machine's clock: "
            "`verify` says where the two differ."
        )


class _NoReplyError(Exception):
    pass


def _post(url: str, body: bytes) -> bytes:
    headers, control = {"content-type": "application/timestamp-query"}, Control()
    try:
        recording = Recording(httpx.Request("POST", url, headers=headers, content=body))
    except (httpx.InvalidURL, UnicodeError):
        raise _NoReplyError("its address is not valid") from None

    async def exchange() -> bool:
        async with Network(tls_context()) as network:
            sending = asyncio.create_task(network.send(recording))
            tasks = sending, asyncio.create_task(control.until(control.stopping))
            await asyncio.wait(tasks, timeout=TIMEOUT_SECONDS, return_when=asyncio.FIRST_COMPLETED)
            return not sending.cancel() and sending.exception() is None

    has_ended = control.run(exchange)
    if control.stopping.is_set():
        raise KeyboardInterrupt
    if not has_ended:
        raise _NoReplyError(f"it gave no answer within {TIMEOUT_SECONDS:g} seconds")
    if recording.breakdown:
        raise _NoReplyError(recording.breakdown.message)
    if recording.status != 200:
        raise _NoReplyError(f"it answered HTTP {recording.status}")
    if len(recording.body) > _MOST_BYTES:
        raise _NoReplyError(f"its answer is over the limit of {_MOST_BYTES:,} bytes")
    return bytes(recording.body)
