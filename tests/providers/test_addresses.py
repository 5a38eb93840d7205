"""A key that is part of `api_base` reaches the server, and nothing else."""

import html
import json
from urllib.parse import quote

import pytest
from checkout.studies import write
from support.kept import all_that_is_kept
from support.provider import RIGHT, Reply, chat, error
from support.studies import amend, assistant, command, edit, outcomes, report, table, tickets

from answerprobe.calling.addresses import public_address, public_url
from answerprobe.calling.keys import Scrubber
from answerprobe.calling.settings import Connection
from answerprobe.providers import ROUTES

SECRET = "Zq81xK0pLm4Tn7Vw"


@pytest.mark.parametrize(
    "key", [SECRET, "hunter22", "correct-horse-battery-staple", "Zq8:1x+K0pLm%3D4Tn7Vw"]
)
def test_a_key_in_the_path_is_used_and_never_kept(tmp_path, provider, key):
    provider.answer = lambda r: error(400, f"No route {r.path}") if r.number else RIGHT
    study = tickets(tmp_path, 2, assistant(provider, api_base=f"{provider.url}/{key}/v1"))

    said = command("run", study).output

    assert provider.requests[0].path == f"/{key}/v1/chat/completions"
    assert outcomes(study) == {"observed": 1, "failed": 1}
    kept = all_that_is_kept(study) + said
    assert "No route" in kept and key not in kept


@pytest.mark.parametrize(
    "part", ["ab12-cd34-ef56", "Xk-Qw-Zr-Pv", "deadbeefcafe", "tiger", "4815", "v123456"]
)
def test_only_parts_known_to_be_harmless_are_kept(part):
    public = public_address(f"http://localhost/api/{part}/v1")

    assert public.startswith("http://localhost/api/hidden-") and part not in public
    assert public_address(public) == public


def test_the_providers_own_paths_are_kept():
    usual = [route.api_base for route in ROUTES.values() if route.api_base]
    azure = "http://localhost/openai/v1/responses"

    assert list(map(public_address, usual)) == usual
    assert public_url(azure, "http://localhost/openai/deployments/mine") == azure


@pytest.mark.parametrize("value", ["zq", "plainword", "Zq8+1x&K0p=Lm4Tn7Vw", "türöffner", "zq/xk"])
@pytest.mark.parametrize(
    "echo",
    [
        quote,
        html.escape,
        lambda path: quote(path, safe=""),
        lambda path: quote(path, safe="").replace("%2F", "%2f").replace("%2B", "%2b"),
        lambda path: quote(quote(path, safe=""), safe=""),
        lambda path: json.dumps(path).replace("/", "\\/").replace("&", "\\u0026"),
    ],
)
def test_a_variables_value_is_cut_out_however_it_is_escaped(monkeypatch, value, echo):
    monkeypatch.setenv("DOOR", value)
    scrub = Scrubber([Connection(api_base="http://localhost/${DOOR}/v1")])

    said = scrub.text(f"No route {echo(f'/{value}/v1')}")

    assert "[scrubbed]" in said and not any(each in said for each in (value[:2], value[-2:]))


def test_an_error_inside_a_200_loses_a_wordy_key_and_keeps_its_own_words(tmp_path, provider):
    provider.answer = lambda r: Reply({"error": f"No route {quote(r.path, safe='')}"})
    served = assistant(provider, api_base=f"{provider.url}/route/deadbeefcafe")

    said = command("run", study := tickets(tmp_path, 1, served, attempts=1)).output

    assert "No route" in said and "deadbeefcafe" not in all_that_is_kept(study) + said


def test_a_change_of_address_is_reported_without_either_key(tmp_path, provider):
    provider.answer = [error(400), chat(f"You came by {SECRET}2.")]
    study = tickets(tmp_path, 1, assistant(provider, api_base=f"{provider.url}/{SECRET}1"))
    command("run", study, status=None)
    edit(study, f"{SECRET}1", f"{SECRET}2")

    command("run", study, "--retry-failed")

    (change,) = report(study)["setting_changes"]
    assert change["before"] != change["after"] and "/hidden-" in change["after"]
    assert SECRET not in all_that_is_kept(study)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_an_unused_address_loses_its_key_in_the_archived_file(tmp_path, provider, encoding):
    study = tickets(tmp_path, 1, assistant(provider), api_base=f"http://localhost/{SECRET}")
    note = f"# api_base = 'http://me:{SECRET}a@localhost/v1?key={SECRET}b'\n"
    study.write_text(note + study.read_text(), encoding)

    command("register", study)
    amend(study, repeats=2)

    assert SECRET not in all_that_is_kept(study).replace("\0", "")


def test_a_models_name_in_the_path_stays_in_its_answers(tmp_path, provider):
    name = "meta-llama-3-70b-instruct"
    provider.answer = chat(f"I am {name}.", model=name)
    served = assistant(provider, model=f"hosted_vllm/{name}", api_base=f"{provider.url}/{name}")

    command("run", study := tickets(tmp_path, 1, served))

    (row,) = table(study, "answers")
    assert (row["model"], row["text"]) == (name, f"I am {name}.")


def test_an_amendment_names_the_key_by_its_variable(tmp_path, provider, monkeypatch):
    command("register", study := tickets(tmp_path, 1, assistant(provider)))
    added = assistant(provider, id="b", api_base=f"{provider.url}/{SECRET}/v1")

    said = amend(study, 2, add={"assistants": [added]}).output
    amend(study, add={"assistants": [added | {"api_base": provider.url + "/${DOOR}/v1"}]})
    assert "write ${NAME}" in said and "DOOR is not set" in command("check", study).stdout
    monkeypatch.setenv("DOOR", f"{SECRET}/{SECRET}")
    command("run", study)

    assert f"/{SECRET}/{SECRET}/v1/chat/completions" in [each.path for each in provider.requests]
    assert SECRET not in all_that_is_kept(study) + said


@pytest.mark.parametrize("address", ["http://me:{}/x@localhost", "http://[{}]/v1", "h/?k={}"])
def test_a_malformed_address_is_not_quoted(tmp_path, provider, address):
    study = tickets(tmp_path, 1, assistant(provider, api_base=address.format(SECRET)))

    assert SECRET not in command("check", study, status=2).output


def test_a_checkout_study_is_not_registered_with_a_key_in_its_plan(tmp_path):
    agent = {"id": "m", "kind": "model", "model": "hosted_vllm/m"}
    study = write(tmp_path, agents=[agent | {"api_base": f"http://127.0.0.1:1/{SECRET}"}])

    said = command("register", study, status=2).output

    assert "write ${NAME}" in said and SECRET not in said


@pytest.mark.parametrize("key", ["abc123xyz", "sk-1234", "hunter2", "83920174", "qWxZkPvB"])
def test_a_short_key_that_is_no_word_is_cut_out_of_an_answer(monkeypatch, key):
    monkeypatch.setenv("OPENAI_API_KEY", key)

    assert Scrubber([])(f'"{key}", or\\n{key}.'.encode()) == b'"[scrubbed]", or\\n[scrubbed].'


@pytest.mark.parametrize("key", ["none", "ollama", "EMPTY", "not-needed", "llama3", "1234"])
def test_a_stand_in_for_a_key_is_cut_out_only_as_a_header(monkeypatch, key):
    monkeypatch.setenv("OPENAI_API_KEY", key)

    assert Scrubber([])(f"{key}, Bearer {key}".encode()) == f"{key}, Bearer [scrubbed]".encode()
