"""Who makes a model or an app, as far as its name tells."""

import re

_MAKERS = {
    "OpenAI": r"gpt|(?<![a-z\d])o[1-9](?![a-z\d])|^openai/",
    "Anthropic": r"claude|anthropic",
    "Google": r"gemini|gemma|google",
    "xAI": r"grok|^xai/",
    "Mistral": r"m[ia][nsxg]\w*tral|le chat",
    "Meta": r"(?<!o)llama|meta ai",
    "Perplexity": r"sonar|^perplexity\b(?!/)|/preset/",
    "DeepSeek": r"deepseek",
    "Alibaba": r"qwen",
}


def maker_of(*names: str | None) -> str | None:
    """Go by the first name that tells."""
    for name in filter(None, names):
        for maker, pattern in _MAKERS.items():
            if re.search(pattern, name, re.IGNORECASE):
                return maker
    return None
