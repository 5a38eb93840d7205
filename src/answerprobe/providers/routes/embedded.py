"""The small models that run inside the process."""

from typing import NamedTuple

from answerprobe.providers.conditions import Conditions
from answerprobe.providers.formats import chat
from answerprobe.providers.route import Call, Objections
from answerprobe.providers.routes.compatible import Compatible


class Weights(NamedTuple):
    repository: str
    revision: str
    precision: str = "int8"

    def __str__(self) -> str:
        return f"{self.repository}@{self.revision}:{self.precision}"


EMBEDDED = "local/"
MODELS = {
    "local/smollm2-360m": Weights(
        "HuggingFaceTB/SmolLM2-360M-Instruct", "a10cc1512eabd3dde888204e902eca88bddb4951"
    ),
    "local/smollm2-135m": Weights(
        "HuggingFaceTB/SmolLM2-135M-Instruct", "12fd25f77366fa6b3b4b768ec3050bf629380bac"
    ),
}


class Embedded(Compatible):
    """litellm addresses it as a compatible server, and the request never leaves the process."""

    api_base = "http://embedded.invalid/v1"
    key_variables = ()
    efforts = ()
    takes_location = False

    def objections(self, conditions: Conditions) -> Objections:
        yield from super().objections(conditions)
        if conditions.model not in MODELS:
            yield "model", f"must be {' or '.join(MODELS)} for an embedded model"
        if conditions.search:
            yield "search", "must be false; the embedded model cannot search"

    def call(self, conditions: Conditions, question: str) -> Call:
        return chat.call(conditions, question, model=f"hosted_vllm/{conditions.model}")
