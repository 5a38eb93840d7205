"""Hosts of other makers' models that speak OpenAI's chat API, by litellm's prefix for each."""

from answerprobe.providers.body import Json, at
from answerprobe.providers.conditions import Conditions, Sent
from answerprobe.providers.formats import chat
from answerprobe.providers.route import Call, Objections, present
from answerprobe.providers.routes.compatible import Compatible


class Host(Compatible):
    """litellm addresses it as a plain server, since its own adapters drop or round conditions."""

    takes_location = False

    def __init__(self, api_base: str | None, *key_variables: str, needs_key: bool = True) -> None:
        self.api_base, self.key_variables, self.needs_key = api_base, key_variables, needs_key

    def objections(self, conditions: Conditions) -> Objections:
        yield from super().objections(conditions)
        if conditions.search:
            yield "search", "must be false; this host would ignore the request for a search"

    def takes_schema(self, listed: Json) -> bool:
        return not self.needs_key or bool(listed.get("supports_response_schema"))

    def call(self, conditions: Conditions, question: str) -> Call:
        model = f"hosted_vllm/{self.name_of(conditions.model.partition('/')[2])}"
        fields = present(self.effort_fields(conditions.effort))
        return chat.call(conditions, question, model=model, extra_body=fields or None)

    def name_of(self, name: str) -> str:
        return name

    def effort_fields(self, effort: str | None) -> Json:
        return {"reasoning_effort": effort}


class _DeepSeek(Host):
    def effort_fields(self, effort: str | None) -> Json:
        if effort == "none":
            return {"thinking": {"type": "disabled"}}
        return {"thinking": effort and {"type": "enabled"}, "reasoning_effort": effort}

    def sent(self, body: Json) -> Sent:
        off = at(body, "thinking", "type") == "disabled"
        return super().sent(body | {"reasoning_effort": "none"} if off else body)


class _Fireworks(Host):
    def name_of(self, name: str) -> str:
        return name if name.startswith("accounts/") else f"accounts/fireworks/models/{name}"


class _Ollama(Host):
    def endpoint(self, api_base: str) -> str:
        # Its users know the server by its root, and the compatible API lies below that.
        return api_base.removesuffix("/v1") + "/v1"


_OLLAMA = _Ollama("http://localhost:11434", "OLLAMA_API_KEY", needs_key=False)

HOSTS = {
    "baseten": Host("https://inference.baseten.co/v1", "BASETEN_API_KEY"),
    "cerebras": Host("https://api.cerebras.ai/v1", "CEREBRAS_API_KEY"),
    "dashscope": Host("https://dashscope.aliyuncs.com/compatible-mode/v1", "DASHSCOPE_API_KEY"),
    "deepinfra": Host("https://api.deepinfra.com/v1/openai", "DEEPINFRA_API_KEY"),
    "deepseek": _DeepSeek("https://api.deepseek.com/beta", "DEEPSEEK_API_KEY"),
    "featherless_ai": Host("https://api.featherless.ai/v1", "FEATHERLESS_AI_API_KEY"),
    "fireworks_ai": _Fireworks(
        "https://api.fireworks.ai/inference/v1", "FIREWORKS_AI_API_KEY", "FIREWORKS_API_KEY"
    ),
    "friendliai": Host("https://api.friendli.ai/serverless/v1", "FRIENDLIAI_API_KEY"),
    "hyperbolic": Host("https://api.hyperbolic.xyz/v1", "HYPERBOLIC_API_KEY"),
    "lambda_ai": Host("https://api.lambda.ai/v1", "LAMBDA_API_KEY"),
    "llamafile": Host("http://127.0.0.1:8080/v1", "LLAMAFILE_API_KEY", needs_key=False),
    "lm_studio": Host("http://localhost:1234/v1", "LM_STUDIO_API_KEY", needs_key=False),
    "meta": Host("https://api.meta.ai/v1", "META_API_KEY"),
    "meta_llama": Host("https://api.llama.com/compat/v1", "LLAMA_API_KEY"),
    "moonshot": Host("https://api.moonshot.ai/v1", "MOONSHOT_API_KEY"),
    "nebius": Host("https://api.studio.nebius.ai/v1", "NEBIUS_API_KEY"),
    "novita": Host("https://api.novita.ai/v3/openai", "NOVITA_API_KEY"),
    "nscale": Host("https://inference.api.nscale.com/v1", "NSCALE_API_KEY"),
    "nvidia_nim": Host("https://integrate.api.nvidia.com/v1", "NVIDIA_NIM_API_KEY"),
    "ollama": _OLLAMA,
    "ollama_chat": _OLLAMA,
    "publicai": Host("https://api.publicai.co/v1", "PUBLICAI_API_KEY"),
    "sambanova": Host("https://api.sambanova.ai/v1", "SAMBANOVA_API_KEY"),
    "scaleway": Host("https://api.scaleway.ai/v1", "SCW_SECRET_KEY"),
    "together_ai": Host(
        "https://api.together.ai/v1",
        "TOGETHERAI_API_KEY",
        "TOGETHER_API_KEY",
        "TOGETHER_AI_API_KEY",
    ),
    "volcengine": Host("https://ark.cn-beijing.volces.com/api/v3", "VOLCENGINE_API_KEY"),
    "zai": Host("https://api.z.ai/api/paas/v4", "ZAI_API_KEY"),
}
