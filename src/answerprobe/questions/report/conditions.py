"""An assistant's conditions in words, as registered and as sent."""

from answerprobe.providers.conditions import Conditions, Location, Sent
from answerprobe.providers.routes.openrouter import has_own_engine


def conditions_text(conditions: Conditions) -> str:
    return ", ".join(
        [
            conditions.model,
            f"search {_state(conditions.search)}",
            *_options(conditions),
            *(["a system prompt"] if conditions.system else []),
            f"memory {_state(conditions.memory)}",
            f"personalization {_state(conditions.personalization)}",
        ]
    )


def sent_text(sent: Sent, model: str) -> str:
    engine = f" ({sent.search_engine} engine)" if sent.search_engine else ""
    if engine and not has_own_engine(model):  # an older release let such a study be asked
        engine = " (engine not observable; OpenRouter may have used Exa)"
    storage = "storage off" if sent.store is False else "no storage setting"
    return ", ".join([f"search {_state(sent.search)}{engine}", *_options(sent), storage])


def _state(on: bool) -> str:
    return "on" if on else "off"


def _options(conditions: Conditions | Sent) -> list[str]:
    options = {
        "effort": conditions.effort,
        "location": conditions.location and _place(conditions.location),
        "temperature": conditions.temperature,
        "max_tokens": conditions.max_tokens,
    }
    return [f"{name} {value}" for name, value in options.items() if value is not None]


def _place(location: Location) -> str:
    return "/".join(location.payload().values())
