"""The one place that calls litellm. It builds each request and hands it to our transport."""

import asyncio
import logging
import os
import warnings
from collections.abc import Awaitable, Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AsyncExitStack
from contextvars import ContextVar
from functools import lru_cache
from typing import Any, TypeVar

import httpx

from answerprobe.calling.credentials import Credentials, Hide, SignInError
from answerprobe.providers import Call

# Otherwise litellm downloads tables that change from day to day, and reads .env files.
os.environ.update(
    LITELLM_LOCAL_MODEL_COST_MAP="True", LITELLM_OFFLINE_MODE="true", LITELLM_MODE="PRODUCTION"
)

import litellm
import openai
from litellm.llms.custom_httpx.http_handler import AsyncHTTPHandler
from litellm.llms.vertex_ai.vertex_llm_base import VertexBase
from litellm.responses import bridge_check

litellm.suppress_debug_info = True
logging.getLogger("LiteLLM").setLevel(logging.ERROR)
# pydantic says this of litellm's own types, in the middle of a run.
warnings.filterwarnings("ignore", ".* using the `ReadOnly` qualifier", UserWarning, "pydantic")

Deliver = Callable[[httpx.Request], Awaitable[None]]
Result = TypeVar("Result")

_deliver: ContextVar[Deliver] = ContextVar("deliver")
_building = ContextVar("building", default=False)
_SIGNED_LATER = {"type": "service_account", "signed_by": "answerprobe"}
"""Stands for Google credentials. It is no valid key, so litellm could do nothing else with it."""


def _skip_googles_token_exchange() -> None:
    """litellm takes no ready token, and would fetch one even for a request that is not sent."""
    fetch, fetch_async = VertexBase.get_access_token, VertexBase.get_access_token_async

    def token(self: Any, credentials: Any, project_id: Any, *rest: Any, **keys: Any) -> Any:
        if credentials == _SIGNED_LATER:
            return "none", project_id
        return fetch(self, credentials, project_id, *rest, **keys)

    async def token_async(self: Any, credentials: Any, project_id: Any) -> Any:
        if credentials == _SIGNED_LATER:
            return "none", project_id
        return await fetch_async(self, credentials, project_id)

    VertexBase.get_access_token = token  # type: ignore[method-assign]
    VertexBase.get_access_token_async = token_async  # type: ignore[method-assign]


def _look_each_model_up_once() -> None:
    """litellm searches its table for the model twice a request, to choose between its APIs."""
    look_up = vars(bridge_check)["get_model_info_helper"]

    @lru_cache(maxsize=256)
    def row_of(**keys: Any) -> Any:
        try:
            return look_up(**keys)
        except Exception:  # litellm takes this for a model that is not listed
            return {}

    def row(**keys: Any) -> Any:
        return dict(row_of(**keys)) if _building.get() else look_up(**keys)

    vars(bridge_check)["get_model_info_helper"] = row


_skip_googles_token_exchange()
_look_each_model_up_once()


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
    def __init__(self, credentials: Credentials) -> None:
        http = httpx.AsyncClient(transport=_Transport(), trust_env=False)
        self._credentials, self._account = credentials, credentials.arguments()
        if "vertex_project" in self._account:
            self._account["vertex_credentials"] = _SIGNED_LATER
        self._turns, self._signing = asyncio.Lock(), asyncio.Lock()
        self._handler = AsyncHTTPHandler(client=http)
        self._sdk = openai.AsyncOpenAI(
            api_key=credentials.key or "none",
            base_url=credentials.api_base,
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

    async def sign(self, request: httpx.Request, hide: Hide) -> None:
        """Add what a cloud needs to a request that will be sent. This may fetch a token."""
        try:
            async with self._signing:
                await self._credentials.sign(request, hide)
        except SignInError as error:
            raise NotSentError(str(error)) from None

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
