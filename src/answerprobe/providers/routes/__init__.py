"""The providers that can be asked, by litellm's prefix for each."""

from answerprobe.providers.route import Route
from answerprobe.providers.routes.anthropic import Anthropic
from answerprobe.providers.routes.compatible import Compatible
from answerprobe.providers.routes.embedded import Embedded
from answerprobe.providers.routes.gemini import Gemini
from answerprobe.providers.routes.groq import Groq
from answerprobe.providers.routes.mistral import Mistral
from answerprobe.providers.routes.openai import OpenAI
from answerprobe.providers.routes.openrouter import OpenRouter
from answerprobe.providers.routes.perplexity import Perplexity
from answerprobe.providers.routes.xai import XAI

ROUTES: dict[str, Route] = {
    "anthropic": Anthropic(),
    "gemini": Gemini(),
    "groq": Groq(),
    "hosted_vllm": Compatible(),
    "local": Embedded(),
    "mistral": Mistral(),
    "openai": OpenAI(),
    "openrouter": OpenRouter(),
    "perplexity": Perplexity(),
    "xai": XAI(),
}


def route_for(model: str) -> Route | None:
    provider, _, name = model.partition("/")
    return ROUTES.get(provider) if name else None


def unknown_model(model: str) -> str:
    return (
        f'"{model}" is not PROVIDER/NAME with a provider whose responses can be read '
        f"({', '.join(ROUTES)}). For any OpenAI-compatible server, such as Ollama or a gateway, "
        'write "hosted_vllm/NAME" and set api_base'
    )
