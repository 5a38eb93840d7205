"""The one place that calls litellm. It builds each request and hands it to our transport."""

import asyncio
import logging
import os
import warnings
from collections.abc import Awaitable, Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AsyncExitStack
from contextvars import ContextVar
from typing import Any, TypeVar

import httpx

from answerprobe.providers import Call

# Otherwise litellm downloads tables that change from day to day, and reads .env files.
os.environ.update(
    LITELLM_LOCAL_MODEL_COST_MAP="True", LITELLM_OFFLINE_MODE="true", LITELLM_MODE="PRODUCTION"
)

import litellm
import openai
from litellm.llms.custom_httpx.http_handler import AsyncHTTPHandler

litellm.suppress_debug_info = True
logging.getLogger("LiteLLM").setLevel(logging.ERROR)
# pydantic says this of litellm's own types, in the middle of a run.
warnings.filterwarnings("ignore", ".* using the `ReadOnly` qualifier", UserWarning, "pydantic")

Deliver = Callable[[httpx.Request], Awaitable[None]]
Result = TypeVar("Result")

_deliver: ContextVar[Deliver] = ContextVar("deliver")
_building = ContextVar("building", default=False)
_NO_KEY = "none"


class NotSentError(Exception):
    """litellm made no request of the call."""


class _Delivered(BaseException):
    """Ends litellm's part, past its handlers: it must not parse, cache, log or resend a reply."""

    def __init__(self, error: Exception | None = None) -> None:
        self.error = error


class _Transport(httpx.AsyncBaseTransport):
    async def handle_async_request(self, request: httpx.Request) -> httpx.Response:
        await request.aread()
        try:
            await _deliver.get()(request)
        except Exception as error:
            raise _Delivered(error) from None
        raise _Delivered


class Threads(ThreadPoolExecutor):
    """An event loop's default executor, which spares litellm its threads.

    litellm builds each request in one. That waits for nothing, so the hand-over is pure cost.
    """

    def submit(self, work: Callable[..., Result], /, *args: Any, **keys: Any) -> Future[Result]:
        if not _building.get():
            return super().submit(work, *args, **keys)
        done: Future[Result] = Future()
        done.set_result(work(*args, **keys))
        return done


class Gateway:
    def __init__(self, api_base: str, key: str | None) -> None:
        http = httpx.AsyncClient(transport=_Transport(), trust_env=False)
        # Given no key, litellm would look for another provider's.
        self._account = {"api_base": api_base, "api_key": key or _NO_KEY}
        self._turns = asyncio.Lock()
        self._handler = AsyncHTTPHandler(client=http)
        self._sdk = openai.AsyncOpenAI(
            api_key=key or _NO_KEY,
            base_url=api_base,
            http_client=http,  # type: ignore[arg-type,unused-ignore]
            max_retries=0,
        )

    async def send(self, call: Call, deliver: Deliver) -> None:
        """Have litellm make the request for `call`, with `deliver` in place of the network."""
        # Requests that are built side by side all leave late, and come back in one crowd, every
        # time. Built in turn, they spread out, and our work overlaps with the provider's.
        async with AsyncExitStack() as turn:
            await turn.enter_async_context(self._turns)
            turn.callback(_building.reset, _building.set(True))

            async def deliver_in_turn(request: httpx.Request) -> None:
                await turn.aclose()
                await deliver(request)

            await self._send(call, deliver_in_turn)

    async def _send(self, call: Call, deliver: Deliver) -> None:
        function = litellm.aresponses if call.api == "responses" else litellm.acompletion
        token = _deliver.set(deliver)
        try:
            await function(
                **call.arguments,
                **self._account,
                client=self._sdk if call.api == "sdk_chat" else self._handler,
                max_retries=0,
                num_retries=0,
                cache={"no-cache": True, "no-store": True},
            )
        except _Delivered as delivered:
            if delivered.error:
                raise delivered.error from None
            return
        except Exception as error:
            # What follows the first sentence is advice to drop the condition silently.
            reason = str(error).split(" To drop ")[0].split("Error: ", 1)[-1]
            raise NotSentError(f"litellm refuses it: {reason}") from None
        finally:
            _deliver.reset(token)
        raise NotSentError("litellm went round the recording transport")
