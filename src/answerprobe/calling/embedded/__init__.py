"""The embedded assistant: a small model that answers requests inside the process."""

import os
from collections.abc import Callable

from answerprobe.calling.caller import Send
from answerprobe.errors import InputError
from answerprobe.providers.routes.embedded import MODELS


def load_embedded(model: str, say: Callable[[str], None]) -> Send:
    """Return what stands in for the network, after downloading the model if need be."""
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    # Plain HTTPS passes the proxies and mirrors that the hub's chunked transfer does not.
    os.environ.setdefault("HF_HUB_DISABLE_XET", "1")
    try:
        from answerprobe.calling.embedded.engine import Engine
        from answerprobe.calling.embedded.weights import prepared_folder
    except ModuleNotFoundError as error:
        raise InputError(
            f"{model} needs the extra 'local', and {error.name} is missing. Install answerprobe "
            'again with it; in its source folder that is: pip install ".[local]"'
        ) from None
    return Engine(MODELS[model], prepared_folder(MODELS[model], say)).send
