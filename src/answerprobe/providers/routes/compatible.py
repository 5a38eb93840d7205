"""Any OpenAI-compatible server: vLLM, Ollama, llama.cpp, a gateway."""

from answerprobe.providers.body import Json, at
from answerprobe.providers.conditions import Conditions, Sent
from answerprobe.providers.formats import chat
from answerprobe.providers.route import Call, Objections, Route, location_in, present
from answerprobe.providers.routes.gemini import terms_objections


class Compatible(Route):
    key_variables: tuple[str, ...] = ("HOSTED_VLLM_API_KEY",)
    needs_key = False
    shows_searches = False
    # Strict servers reject a field that they do not know, and few know `store`.
    asks_no_storage = False

    def misfits(self, conditions: Conditions) -> Objections:
        if "gemini" in conditions.model.lower():
            yield from terms_objections(conditions)

    def takes_schema(self, listed: Json) -> bool:
        # vLLM, Ollama and llama.cpp all do, and litellm's table knows no such server.
        return self.api_base is None or super().takes_schema(listed)

    def call(self, conditions: Conditions, question: str) -> Call:
        return chat.call(conditions, question, extra_body=chat_fields(conditions) or None)

    def sent(self, body: Json) -> Sent:
        return chat_sent(body)


def chat_fields(conditions: Conditions) -> Json:
    """Return search and effort as OpenAI's chat API spells them."""
    options = {}
    if conditions.location:
        place = conditions.location.payload()
        options["user_location"] = {"type": "approximate", "approximate": place}
    search = options if conditions.search else None
    return present({"web_search_options": search, "reasoning_effort": conditions.effort})


def chat_sent(body: Json) -> Sent:
    return Sent(
        search="web_search_options" in body,
        effort=body.get("reasoning_effort"),
        location=location_in(at(body, "web_search_options", "user_location", "approximate")),
        store=body.get("store"),
        **chat.sampling(body),
    )
