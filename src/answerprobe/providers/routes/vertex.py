"""Gemini and Claude on Google's Vertex AI. Each keeps its maker's format."""

from answerprobe.providers.body import Json
from answerprobe.providers.conditions import Conditions, Sent
from answerprobe.providers.route import Call, Objections, Route
from answerprobe.providers.routes.anthropic import Anthropic
from answerprobe.providers.routes.gemini import Gemini


class _Gemini(Gemini):
    asks_no_storage = False


_GEMINI, _CLAUDE = _Gemini(), Anthropic()


class Vertex(Route):
    example_address = "https://REGION-aiplatform.googleapis.com"
    cloud = "google"
    key_variables = (
        "VERTEXAI_CREDENTIALS",
        "GOOGLE_APPLICATION_CREDENTIALS",
        "GOOGLE_OAUTH_ACCESS_TOKEN",
    )
    asks_no_storage = False

    def endpoint(self, api_base: str) -> str:
        return api_base.removesuffix("/v1").removesuffix("/v1beta1")

    def objections(self, conditions: Conditions) -> Objections:
        name = conditions.model.partition("/")[2]
        if name.startswith(("gemini", "claude")) and "/" not in name:
            yield from _maker(conditions).objections(conditions)
        else:
            yield "model", 'must begin with "vertex_ai/gemini" or "vertex_ai/claude"'

    def takes_schema(self, listed: Json) -> bool:
        claude = "anthropic" in listed.get("litellm_provider", "")
        return (_CLAUDE if claude else _GEMINI).takes_schema(listed)

    def call(self, conditions: Conditions, question: str) -> Call:
        return _maker(conditions).call(conditions, question)

    def sent(self, body: Json) -> Sent:
        return (_GEMINI if "contents" in body else _CLAUDE).sent(body)

    def continuation(self, request: bytes, response: bytes) -> bytes | None:
        return _CLAUDE.continuation(request, response)


def _maker(conditions: Conditions) -> Route:
    return _CLAUDE if "claude" in conditions.model else _GEMINI
