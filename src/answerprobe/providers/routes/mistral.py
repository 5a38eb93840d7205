"""Mistral's chat completions."""

from answerprobe.providers.conditions import Conditions
from answerprobe.providers.route import Objections
from answerprobe.providers.routes.compatible import Compatible


class Mistral(Compatible):
    api_base = "https://api.mistral.ai/v1"
    key_variables = ("MISTRAL_API_KEY",)
    needs_key = True
    takes_location = False
    shows_searches = True

    def objections(self, conditions: Conditions) -> Objections:
        yield from super().objections(conditions)
        if conditions.search:
            yield (
                "search",
                "must be false. Mistral searches only in its Conversations API, which litellm "
                'does not call; such responses can be imported with access = "manual"',
            )
