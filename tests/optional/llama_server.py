"""Run a study against llama.cpp's real server. The file's name keeps it out of a plain pytest run.

With llama-server on PATH: uv run --extra local --group llama pytest tests/optional/llama_server.py
"""

import json
import socket
import subprocess
from pathlib import Path
from types import SimpleNamespace
from urllib.request import urlopen

import gguf
import ml_dtypes  # noqa: F401  (teaches NumPy bfloat16)
import pytest
from huggingface_hub import hf_hub_download
from safetensors.numpy import load_file
from support.studies import KEY, assistant, command, outcomes, table, write_study
from tenacity import retry, stop_after_delay, wait_fixed

from answerprobe.providers.routes.embedded import MODELS

pytestmark = pytest.mark.model

CAPITAL = {"id": "f", "subject": "France", "label": "capital", "kind": "text", "value": "Paris"}
QUESTIONS = [{"id": "q", "text": "What is the capital of France?", "facts": ["f"]}]


def fetched(name):
    weights = MODELS["local/smollm2-135m"]
    return Path(hf_hub_download(weights.repository, name, revision=weights.revision))


def write_gguf(path):
    config = json.loads(fetched("config.json").read_bytes())
    tokenizer = json.loads(fetched("tokenizer.json").read_bytes())
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    writer = gguf.GGUFWriter(path, "llama")
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(heads["q_proj"])
    writer.add_head_count_kv(heads["k_proj"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])

    vocabulary, special = tokenizer["model"]["vocab"], {t["id"] for t in tokenizer["added_tokens"]}
    kinds = gguf.TokenType.NORMAL, gguf.TokenType.CONTROL
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(sorted(vocabulary, key=vocabulary.get))
    writer.add_token_types([kinds[number in special] for number in range(len(vocabulary))])
    writer.add_token_merges(tokenizer["model"]["merges"])
    writer.add_bos_token_id(1)
    writer.add_eos_token_id(2)
    writer.add_add_bos_token(False)

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for name, tensor in load_file(fetched("model.safetensors")).items():
        if count := heads.get(name.split(".")[-2]):  # llama.cpp interleaves the rotary halves
            halves = tensor.reshape(count, 2, -1, tensor.shape[1])
            tensor = halves.swapaxes(1, 2).reshape(tensor.shape)
        precision = "f2" if tensor.ndim == 2 else "f4"
        writer.add_tensor(names.get_name(name, (".weight",)), tensor.astype("f4").astype(precision))
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    model = tmp_path_factory.mktemp("llama") / "model.gguf"
    write_gguf(model)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    url = f"http://127.0.0.1:{port}"
    options = f"--host 127.0.0.1 --port {port} -c 2048 -t 1 -np 1 --alias smol --api-key {KEY}"
    with subprocess.Popen(["llama-server", "-m", model, *options.split()]) as running:
        try:
            retry(stop=stop_after_delay(60), wait=wait_fixed(0.5))(urlopen)(url + "/health").close()
            yield SimpleNamespace(url=url)
        finally:
            running.terminate()


def study_of(folder, *assistants):
    return write_study(folder, list(assistants), QUESTIONS, [CAPITAL | {"source": "recalled"}])


def test_a_study_runs_against_a_real_server(tmp_path, server):
    whole = assistant(server, temperature=0, max_tokens=200)
    study = study_of(tmp_path, whole, assistant(server, id="cut", max_tokens=2))

    command("run", study)

    answer, cut = table(study, "answers")
    assert (answer["model"], answer["result"], cut["outcome"]) == ("smol", "correct", "truncated")
    command("verify", study)


def test_a_wrong_key_stops_the_assistant(tmp_path, server, monkeypatch):
    monkeypatch.setenv("TEST_KEY", "another-made-up-key")
    study = study_of(tmp_path, assistant(server))

    assert "the key was rejected" in command("run", study, status=1).stderr
    assert outcomes(study) == {"failed": 1}
