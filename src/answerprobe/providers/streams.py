"""Put a streamed reply together. No stream is ever asked for, but some gateways send one."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from answerprobe.providers.body import Json, at, parse

_STREAM = re.compile(rb"(?:\xef\xbb\xbf)?\s*(?:(?:data|event|id|retry)?:|\[)")
_CHAT_TEXTS = ("content", "refusal")


def unstreamed(body: bytes) -> bytes:
    """Return the one JSON body that a stream stands for, and anything else as it is.

    A stream that was cut short has no word for its ending, so it is never read as an answer.
    """
    if not _STREAM.match(body):
        return body
    with suppress(LookupError, TypeError, AttributeError, ValueError):
        return json.dumps(_assembled(list(_events(body)))).encode()
    return body


def _events(body: bytes) -> Iterator[Json]:
    body = body.removeprefix(b"\xef\xbb\xbf").lstrip()
    if body.startswith(b"["):  # Gemini streams a JSON list unless it is asked for events
        yield from at(parse(b'{"events": %b}' % body), "events")
        return
    data = bytearray()
    for line in [*body.splitlines(), b""]:
        # Some servers leave out the empty line between events.
        if data and (not line or line.startswith((b"data: {", b"data:{", b"data: [DONE]"))):
            if (event := parse(bytes(data))) is not None:
                yield event
            elif data.strip().startswith(b"{"):
                raise ValueError("a part of the answer is lost")
            data = bytearray()
        if line.startswith(b"data:"):
            data += line[5:] + b"\n"


def _assembled(events: list[Json]) -> Json:
    if wholes := [event["response"] for event in events if at(event, "response", "status")]:
        body: Json = wholes[-1]
        done = [each["item"] for each in events if each.get("type") == "response.output_item.done"]
        body["output"] = body.get("output") or done
    elif events[0].get("type") == "message_start":
        body = _message(events)
    elif any("candidates" in event for event in events):
        body = _candidates(events)
    elif any("choices" in event for event in events):
        body = _completion(events)
    else:
        body = events[-1]
    for event in events:
        if event.get("error") or event.get("type") == "error":
            return body | {"error": event.get("error") or event}
    return body


def _latest(parts: list[Json]) -> Json:
    return {key: value for part in parts for key, value in part.items() if value}


def _completion(events: list[Json]) -> Json:
    choices = [event["choices"][0] for event in events if event.get("choices")]
    deltas = [choice.get("delta") or {} for choice in choices]
    message = _latest(deltas)
    for key in _CHAT_TEXTS:
        message[key] = "".join(_text(delta.get(key)) for delta in deltas)
    for key in ("annotations", "executed_tools"):
        message[key] = [each for delta in deltas for each in delta.get(key) or []]
    choice = _latest(choices)
    if any(message[key] for key in _CHAT_TEXTS) or "message" not in choice:
        choice["message"] = message
    return _latest(events) | {"choices": [choice]}


def _text(content: Any) -> str:
    if isinstance(content, list):
        return "".join(chunk["text"] for chunk in content if chunk["type"] == "text")
    return content or ""


def _message(events: list[Json]) -> Json:
    body: Json = events[0]["message"]
    blocks: dict[int, Json] = {}
    deltas: dict[int, list[Json]] = {}
    for event in events:
        kind = event.get("type")
        if kind == "content_block_start":
            blocks[event["index"]], deltas[event["index"]] = event["content_block"], []
        elif kind == "content_block_delta":
            deltas[event["index"]].append(event["delta"])
        elif kind == "message_delta":
            usage = _latest([body.get("usage") or {}, event.get("usage") or {}])
            body |= event["delta"] | {"usage": usage}
    for block, own in zip(blocks.values(), deltas.values(), strict=True):
        for key in ("text", "thinking", "signature"):
            if added := "".join(delta.get(key, "") for delta in own):
                block[key] = block.get(key, "") + added
        if arguments := "".join(delta.get("partial_json", "") for delta in own):
            block["input"] = parse(arguments.encode())
        if citations := [delta["citation"] for delta in own if "citation" in delta]:
            block["citations"] = citations
    return {"stop_reason": None} | body | {"content": list(blocks.values())}


def _candidates(events: list[Json]) -> Json:
    candidates = [event["candidates"][0] for event in events if event.get("candidates")]
    parts = [part for each in candidates for part in at(each, "content", "parts") or []]
    return _latest(events) | {"candidates": [_latest(candidates) | {"content": {"parts": parts}}]}
