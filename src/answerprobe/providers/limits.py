"""What one model takes, by its name and its row in litellm's table. An unknown model passes."""

import re

from answerprobe.providers.body import Json
from answerprobe.providers.conditions import Conditions
from answerprobe.providers.route import EFFORTS, Objections
from answerprobe.providers.routes import route_for
from answerprobe.providers.routes.anthropic import MAX_TOKENS

# Other hosts' rows often say nothing of reasoning, whatever the model does.
_FULLY_LISTED = ("openai", "anthropic", "gemini", "xai", "mistral", "deepseek")
# What the table leaves out. A plain server can call any model anything.
_EFFORTS_BY_NAME = {
    r"^(?!hosted_vllm/).*gpt-oss|(openai|azure)/o\d|^bedrock/.*nova-2": ("low", "medium", "high"),
    r"(openai|azure)/gpt-5(?!\.[6-9])|^bedrock/.*gpt-\d": EFFORTS[:-1],
    r"^bedrock/.*grok": EFFORTS[2:-1],
    r"^bedrock/(?!.*(claude|gpt-(\d|oss)|grok|nova-2))|^groq/.*(compound|llama)": (),
    r"^groq/.*qwen": ("none", "default"),
}
_GOOGLES_OWN = re.compile(r"gemini/|vertex_ai/gemini")
_CLAUDES_OWN = re.compile(r"(anthropic|bedrock|vertex_ai)/.*claude")
# What litellm sends for each level to a model that takes a thinking budget.
_BUDGETS = {"minimal": 1024, "low": 1024, "medium": 2048, "high": 4096, "xhigh": 8192, "max": 16384}


def model_objections(conditions: Conditions, listed: Json) -> Objections:
    effort, levels = conditions.effort, _efforts(conditions.model, listed)
    if effort == "none" and listed.get("thinking_always_on"):
        yield "effort", 'cannot be "none"; this model always thinks'
    elif effort and levels is not None and effort not in levels:
        usable = (level for level in levels if _route_takes(conditions, level))
        yield "effort", f"must be {' or '.join(usable) or 'left out'} for this model"
    if conditions.temperature not in (None, 1):
        thinks = (effort or listed.get("default_reasoning_effort")) != "none"
        if listed.get("supports_sampling_params") is False:
            yield "temperature", "must be left out for this model"
        elif thinks and _is(listed, "openai", "azure") and listed.get("supports_reasoning"):
            yield "temperature", "must be left out while this model reasons"
        elif thinks and effort and _CLAUDES_OWN.match(conditions.model):
            yield "temperature", "must be left out while this model thinks"
    yield from _limit_objections(conditions, listed)


def _limit_objections(conditions: Conditions, listed: Json) -> Objections:
    model, limit = conditions.model, conditions.max_tokens
    claude, most = _CLAUDES_OWN.match(model), listed.get("max_output_tokens")
    if claude and most and (limit or MAX_TOKENS) > most:
        yield "max_tokens", f"must be set to at most {most} for this model"
    if claude:
        by_budget = bool(listed) and not listed.get("supports_adaptive_thinking")
    else:
        by_budget = bool(_GOOGLES_OWN.match(model)) and "gemini-2" in model
    budget = _BUDGETS.get(conditions.effort or "")
    if by_budget and budget and limit and limit <= budget:
        yield "max_tokens", f"must be above the thinking budget of {budget} tokens"


def _efforts(model: str, listed: Json) -> list[str] | None:
    """Return the levels that a model takes, or None if nothing is known against any."""
    named = next((own for name, own in _EFFORTS_BY_NAME.items() if re.search(name, model)), None)
    flags = {level: listed.get(f"supports_{level}_reasoning_effort") for level in EFFORTS}
    if _is(listed, *_FULLY_LISTED) and not any([listed.get("supports_reasoning"), *flags.values()]):
        return []
    # These levels exist only where the table says so.
    if _is(listed, "anthropic") and listed.get("supports_adaptive_thinking"):
        flags |= {level: bool(flags[level]) for level in ("minimal", "xhigh", "max")}
    if _GOOGLES_OWN.match(model) or _is(listed, "gemini"):
        flags |= {level: bool(flags[level]) for level in ("xhigh", "max")}
    if listed.get("thinking_always_on"):
        flags["none"] = False
    stated = listed.get("reasoning_effort_levels")
    if named is None and stated is None and False not in flags.values():
        return None
    levels = EFFORTS if named is None else named
    return [each for each in levels if (each in stated if stated else flags.get(each) is not False)]


def _route_takes(conditions: Conditions, effort: str) -> bool:
    route = route_for(conditions.model)
    changed = conditions.model_copy(update={"effort": effort})
    return route is not None and "effort" not in dict(route.objections(changed))


def _is(listed: Json, *providers: str) -> bool:
    return listed.get("litellm_provider") in providers
