"""Download a model once and convert it for CTranslate2, without torch."""

import json
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

import ml_dtypes  # noqa: F401  (teaches NumPy the bfloat16 that the weights come in)
import numpy as np
from ctranslate2 import specs
from filelock import FileLock
from huggingface_hub import cached_assets_path, hf_hub_download
from safetensors import safe_open
from tokenizers import Tokenizer

from answerprobe.errors import AnswerprobeError
from answerprobe.providers.routes.embedded import Weights

TOKENIZER = "tokenizer.json"
_CONFIG = "config.json"
_TENSORS = "model.safetensors"


def prepared_folder(weights: Weights, say: Callable[[str], None]) -> Path:
    """Return the converted model's folder. It gets its name only once it is whole."""
    try:
        home = cached_assets_path("answerprobe", weights.repository)
        folder = home / f"{weights.revision}-{weights.precision}"
        with FileLock(home / "lock"):
            if not folder.is_dir():
                say(f"Downloading {weights.repository} from huggingface.co. This happens once.")
                files = {
                    name: Path(hf_hub_download(weights.repository, name, revision=weights.revision))
                    for name in (_CONFIG, TOKENIZER, _TENSORS)
                }
                say(f"Converting it to {weights.precision}.")
                partial = home / "partial"
                shutil.rmtree(partial, ignore_errors=True)
                partial.mkdir()
                _convert(files, partial, weights.precision)
                partial.rename(folder)
    except Exception as error:  # the hub's client and its back ends share no error type
        raise AnswerprobeError(
            f"{weights.repository} could not be made ready: {error}\nNothing is lost; try again."
        ) from None
    return folder


def _convert(files: dict[str, Path], folder: Path, precision: str) -> None:
    config = json.loads(files[_CONFIG].read_bytes())
    spec = specs.TransformerDecoderModelSpec.from_config(
        config["num_hidden_layers"],
        config["num_attention_heads"],
        activation=specs.Activation.SWISH,
        pre_norm=True,
        ffn_glu=True,
        rms_norm=True,
        rotary_dim=0,
        rotary_interleave=False,
        rotary_base=config["rope_theta"],
        num_heads_kv=config["num_key_value_heads"],
    )
    with safe_open(files[_TENSORS], "numpy") as tensors:
        _fill(spec.decoder, lambda name: tensors.get_tensor(f"model.{name}.weight").astype("f4"))
    vocabulary = Tokenizer.from_file(str(files[TOKENIZER])).get_vocab()
    spec.register_vocabulary(sorted(vocabulary, key=vocabulary.__getitem__))
    spec.config.bos_token = "<|im_start|>"
    spec.config.eos_token = "<|im_end|>"
    spec.config.unk_token = "<|endoftext|>"
    spec.config.layer_norm_epsilon = config["rms_norm_eps"]
    spec.validate()
    spec.optimize(precision)
    spec.save(str(folder))
    shutil.copyfile(files[TOKENIZER], folder / TOKENIZER)


def _fill(decoder: Any, tensor: Callable[[str], Any]) -> None:
    decoder.scale_embeddings = False
    decoder.embeddings.weight = decoder.projection.weight = tensor("embed_tokens")
    decoder.layer_norm.gamma = tensor("norm")
    for number, layer in enumerate(decoder.layer):
        name, attention = f"layers.{number}", layer.self_attention
        attention.layer_norm.gamma = tensor(f"{name}.input_layernorm")
        attention.linear[0].weight = np.concatenate(
            [tensor(f"{name}.self_attn.{part}_proj") for part in "qkv"]
        )
        attention.linear[1].weight = tensor(f"{name}.self_attn.o_proj")
        layer.ffn.layer_norm.gamma = tensor(f"{name}.post_attention_layernorm")
        layer.ffn.linear_0.weight = tensor(f"{name}.mlp.gate_proj")
        layer.ffn.linear_0_noact.weight = tensor(f"{name}.mlp.up_proj")
        layer.ffn.linear_1.weight = tensor(f"{name}.mlp.down_proj")
