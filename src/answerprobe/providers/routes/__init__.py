"""The providers that can be asked, by litellm's prefix for each."""

from answerprobe.providers.route import Route
from answerprobe.providers.routes.anthropic import Anthropic
from answerprobe.providers.routes.azure import Azure
from answerprobe.providers.routes.bedrock import Bedrock
from answerprobe.providers.routes.compatible import Compatible
from answerprobe.providers.routes.embedded import Embedded
from answerprobe.providers.routes.gemini import Gemini
from answerprobe.providers.routes.groq import Groq
from answerprobe.providers.routes.hosts import HOSTS
from answerprobe.providers.routes.mistral import Mistral
from answerprobe.providers.routes.openai import OpenAI
from answerprobe.providers.routes.openrouter import OpenRouter
from answerprobe.providers.routes.perplexity import Perplexity
from answerprobe.providers.routes.vertex import Vertex
from answerprobe.providers.routes.xai import XAI

ROUTES: dict[str, Route] = {
    "anthropic": Anthropic(),
    "azure": Azure(),
    "bedrock": Bedrock(),
    "gemini": Gemini(),
    "groq": Groq(),
    "hosted_vllm": Compatible(),
    "local": Embedded(),
    "mistral": Mistral(),
    "openai": OpenAI(),
    "openrouter": OpenRouter(),
    "perplexity": Perplexity(),
    "vertex_ai": Vertex(),
    "xai": XAI(),
    **HOSTS,
}


def route_for(model: str) -> Route | None:
    provider, _, name = model.partition("/")
    return ROUTES.get(provider) if name else None


def unknown_model(model: str) -> str:
    return (
        f'"{model}" is not PROVIDER/NAME with a provider whose responses can be read '
        f"({', '.join(ROUTES)}). For any other OpenAI-compatible server or gateway, "
        'write "hosted_vllm/NAME" and set api_base'
    )
