"""Answer chat completion requests with a converted model, as a server would."""

import asyncio
import json
import threading
from pathlib import Path

import ctranslate2
from tokenizers import Tokenizer

from answerprobe.calling.embedded.weights import TOKENIZER
from answerprobe.calling.network import Recording
from answerprobe.errors import AnswerprobeError
from answerprobe.providers.body import Json
from answerprobe.providers.routes.embedded import Weights

_CONTEXT = 8192
_DEFAULT_MAX_TOKENS = 256
_END = "<|im_end|>"


class Engine:
    def __init__(self, weights: Weights, folder: Path) -> None:
        self._weights = weights
        try:
            self._tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
            self._generator = ctranslate2.Generator(str(folder), compute_type=weights.precision)
        except Exception as error:  # tokenizers raises nothing narrower
            raise AnswerprobeError(
                f"The embedded model could not be loaded: {error}\nDelete {folder} and try again."
            ) from None

    async def send(self, recording: Recording) -> None:
        cancelled = threading.Event()
        try:
            request = json.loads(recording.request.content)
            recording.status, body = await asyncio.to_thread(self._answer, request, cancelled)
        finally:
            cancelled.set()  # after a time-out, the next question must not queue behind this one
        recording.headers = {"content-type": "application/json"}
        recording.body += json.dumps(body, ensure_ascii=False).encode()

    def _answer(self, request: Json, cancelled: threading.Event) -> tuple[int, Json]:
        turns = "".join(
            f"<|im_start|>{m['role']}\n{m['content']}{_END}\n" for m in request["messages"]
        )
        prompt = self._tokenizer.encode(turns + "<|im_start|>assistant\n").tokens
        limit = min(request.get("max_tokens", _DEFAULT_MAX_TOKENS), _CONTEXT - len(prompt))
        if limit < 1:
            return 400, {
                "error": {"message": f"The prompt is over the limit of {_CONTEXT} tokens."}
            }
        temperature = request.get("temperature", 0)
        (result,) = self._generator.generate_batch(
            [prompt],
            max_length=limit,
            include_prompt_in_result=False,
            return_end_token=True,
            sampling_topk=0 if temperature else 1,
            sampling_temperature=temperature or 1,
            callback=lambda _: cancelled.is_set(),
        )
        message = {"role": "assistant", "content": self._tokenizer.decode(result.sequences_ids[0])}
        finish = "stop" if result.sequences[0][-1:] == [_END] else "length"
        return 200, {
            "object": "chat.completion",
            "model": str(self._weights),
            "choices": [{"index": 0, "message": message, "finish_reason": finish}],
            "usage": {"prompt_tokens": len(prompt), "completion_tokens": len(result.sequences[0])},
        }
