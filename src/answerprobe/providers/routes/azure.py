"""OpenAI's models on Azure, through the Responses API. The model's name is its deployment's."""

import re

from answerprobe.providers.conditions import Conditions
from answerprobe.providers.route import Call
from answerprobe.providers.routes.openai import OpenAI


class Azure(OpenAI):
    api_base = None
    example_address = "https://RESOURCE.openai.azure.com"
    cloud = "azure"
    key_variables = ("AZURE_API_KEY", "AZURE_OPENAI_API_KEY", "AZURE_AD_TOKEN")

    def endpoint(self, api_base: str) -> str:
        # The portal shows the address with any of several paths.
        return re.sub(r"(/openai)?/v1(/responses)?$|/openai(/deployments/.*)?$", "", api_base)

    def call(self, conditions: Conditions, question: str) -> Call:
        return self.responses_call(conditions, question, api_version="v1")
