"""Make one attempt at a question, and record it without any key."""

import asyncio
import json
import re
from collections.abc import Awaitable, Callable
from dataclasses import dataclass

import httpx

from answerprobe.archive import sha256
from answerprobe.calling.addresses import public_url
from answerprobe.calling.credentials import credentials_for
from answerprobe.calling.exchanges import Exchange
from answerprobe.calling.gateway import Gateway, NotSentError
from answerprobe.calling.keys import Scrubber
from answerprobe.calling.network import Recording
from answerprobe.calling.prices import listing_of
from answerprobe.calling.settings import Connection
from answerprobe.providers import ROUTES, asks_only, departures
from answerprobe.providers.body import parse
from answerprobe.providers.conditions import Conditions, Sent, ShapedConditions
from answerprobe.providers.faults import has_error
from answerprobe.providers.formats import generate_content
from answerprobe.providers.replies import Breakdown, Reply
from answerprobe.providers.streams import unstreamed

MAX_EXCHANGES = 6
"""A turn that is still paused after this many responses counts as cut off."""

# Allow-lists, since a key or an account's name could travel in any other header.
_REQUEST_HEADERS = re.compile(r"content-type|user-agent|anthropic-(version|beta)")
_RESPONSE_HEADERS = re.compile(
    r"content-type|date|retry-after(-ms)?|x-should-retry|(x-)?request-id"
    r"|(x|anthropic)-ratelimit-[a-z-]+"
)

Send = Callable[[Recording], Awaitable[None]]


@dataclass(frozen=True)
class Called:
    sent: Sent | None
    exchanges: list[Exchange]
    replies: list[Reply]
    blobs: list[bytes]


class Caller:
    """Calls one assistant."""

    def __init__(self, conditions: Conditions, connection: Connection, scrub: Scrubber) -> None:
        self.conditions = conditions
        self.provider = conditions.model.partition("/")[0]
        self._route = ROUTES[self.provider]
        self._scrub = scrub
        credentials = credentials_for(self._route, connection)
        self.account, self._address = (credentials.api_base, credentials.key), credentials.address
        self._gateway = Gateway(credentials)
        self._schema = None
        if isinstance(conditions, ShapedConditions):
            takes_one = self._route.takes_schema(listing_of(conditions.model))
            self._schema = conditions.reply_schema if takes_one else None

    async def rehearse(self, question: str) -> str | None:
        """Build a request and send nothing. Return what is wrong with it, if anything is."""

        async def keep(recording: Recording) -> None:
            pass

        breakdown = (await self.attempt(question, keep, None)).replies[-1].breakdown
        return breakdown.message if breakdown else None

    async def attempt(self, question: str, send: Send, seconds: float | None) -> Called:
        recordings: list[Recording] = []
        sent: Sent | None = None

        async def deliver(first: httpx.Request) -> None:
            nonlocal sent
            body = json.loads(first.content)
            sent = self._route.sent(body)
            if not asks_only(body, self.conditions.system, question):
                raise NotSentError("litellm would change the prompt")
            if found := list(departures(self._route, self.conditions, sent)):
                raise NotSentError("; ".join(found))
            if seconds is not None:  # a rehearsal has no clock, and must fetch no token
                await self._gateway.sign(first, self._scrub.add)
            request: httpx.Request | None = first
            # The clock starts here: time spent inside litellm is not the provider's.
            async with asyncio.timeout(seconds):
                while request and len(recordings) < MAX_EXCHANGES:
                    recordings.append(Recording(request))
                    await send(recordings[-1])
                    request = self._continuation(recordings)

        call = self._route.call(self.conditions, question)
        try:
            await self._gateway.send(
                call.with_schema(self._schema) if self._schema else call, deliver
            )
        except TimeoutError:
            message = f"no whole response within {seconds:g} s"
            recordings[-1].breakdown = Breakdown(kind="timeout", message=message)
        except NotSentError as error:
            breakdown = Breakdown(kind="not_sent", message=self._scrub.text(str(error)))
            return Called(None, [Exchange(breakdown=breakdown)], [Reply(breakdown=breakdown)], [])
        called = Called(sent, [], [], [])
        for recording in recordings:
            self._add(called, recording)
        return called

    def _continuation(self, recordings: list[Recording]) -> httpx.Request | None:
        request = recordings[-1].request
        if recordings[-1].status != 200 or recordings[-1].breakdown:
            return None
        url, responses = str(request.url), [unstreamed(bytes(each.body)) for each in recordings]
        if body := generate_content.continuation(request.content, responses):
            url = url.replace(
                "/v1/projects/", "/v1beta1/projects/", 1
            )  # Vertex's v1 takes no token
        elif not (body := self._route.continuation(request.content, responses[-1])):
            return None
        return httpx.Request("POST", url, headers=request.headers, content=body)

    def _add(self, called: Called, recording: Recording) -> None:
        request = recording.request
        asked = self._scrub(request.content)
        body = bytes(recording.body)
        parsed = parse(unstreamed(body)) if recording.status == 200 else None
        body = self._scrub(body, error=parsed is None or has_error(parsed))
        headers = self._kept(recording.headers, _RESPONSE_HEADERS)
        answered = recording.status is not None
        called.exchanges.append(
            Exchange(
                url=self._scrub(public_url(str(request.url), self._address).encode()).decode(),
                request_headers=self._kept(dict(request.headers), _REQUEST_HEADERS),
                request=sha256(asked),
                status=recording.status,
                response_headers=headers if answered else None,
                response=sha256(body) if answered else None,
                breakdown=recording.breakdown,
                scrubbed=asked != request.content or body != recording.body,
            )
        )
        called.replies.append(
            Reply(
                status=recording.status,
                headers=headers,
                body=body,
                breakdown=recording.breakdown,
                request=asked,
            )
        )
        called.blobs.extend([asked, body] if answered else [asked])

    def _kept(self, headers: dict[str, str], names: re.Pattern[str]) -> dict[str, str]:
        return {k: self._scrub.text(v) for k, v in headers.items() if names.fullmatch(k)}
