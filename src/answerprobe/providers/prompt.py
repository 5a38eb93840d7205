"""Hold a request's prompt to the registered one, in whichever wire format it is."""

from collections.abc import Iterator
from typing import Any

from answerprobe.providers.body import Json

_PROMPT = ("messages", "input", "contents", "system", "instructions", "system_instruction")


def asks_only(body: Json, system: str | None, question: str) -> bool:
    """Whether the prompt is the system prompt and the question, and nothing else."""
    # Joined, since litellm puts both into one message for a model that takes no system prompt.
    said = "".join("".join(text.split()) for key in _PROMPT for text in _texts(body.get(key)))
    first, second = ("".join(each.split()) for each in (system or "", question))
    return said in (first + second, second + first)


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list):
        yield from (text for item in value for text in _texts(item))
    elif isinstance(value, dict):
        yield from _texts([item for key, item in value.items() if key not in ("role", "type")])
