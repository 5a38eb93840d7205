"""Clouds and other hosts, through real litellm, on loopback and with made-up credentials."""

import hashlib
import hmac
import json
import socket
from urllib.parse import parse_qs, quote

import pytest
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa
from support import bodies
from support.kept import all_that_is_kept
from support.provider import Provider, Reply, error
from support.studies import KEY, assistant, command, outcomes, table, tickets, words

from answerprobe.providers.routes.hosts import HOSTS

RIGHT = "An adult ticket costs €14.50."
CLAUDE_ON_AWS = "bedrock/us.anthropic.claude-haiku-4-5-20251001-v1:0"
AWS = {
    "AWS_ACCESS_KEY_ID": "AKIAMADEUP0123456789",
    "AWS_SECRET_ACCESS_KEY": "made/up+secret0123456789abcdefghij",
    "AWS_SESSION_TOKEN": "MadeUpSession//0123456789+abcdefghij==",
}
TOKEN = "ya29.made-up-0123456789abcdefghij"


@pytest.fixture(autouse=True)
def loopback_only(monkeypatch):
    """Discovery is off, and a look-up of any other host fails the test before it is made."""
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    monkeypatch.setenv("NO_GCE_CHECK", "true")
    others, look_up = [], socket.getaddrinfo

    def guarded(host, *rest, **keys):
        if host != "127.0.0.1":
            others.append(host)
            raise OSError("not on loopback")
        return look_up(host, *rest, **keys)

    monkeypatch.setattr(socket, "getaddrinfo", guarded)
    yield
    assert others == []


@pytest.fixture
def setenv(monkeypatch):
    return lambda **values: [monkeypatch.setenv(*each) for each in values.items()]


@pytest.fixture(scope="module")
def private_key():
    key = rsa.generate_private_key(65537, 2048)
    form = serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8
    return key.private_bytes(*form, serialization.NoEncryption()).decode()


@pytest.fixture
def google(tmp_path_factory, setenv, private_key):
    """A token service, and a service account's key that names it."""
    with Provider(Reply({"access_token": TOKEN, "expires_in": 3600})) as tokens:
        tokens.file = tmp_path_factory.mktemp("google") / "key.json"
        key = {"type": "service_account", "private_key": private_key, "project_id": "made-up"}
        key |= {"client_email": "robot@example.org", "token_uri": tokens.url}
        tokens.file.write_text(json.dumps(key))
        setenv(GOOGLE_APPLICATION_CREDENTIALS=str(tokens.file), VERTEXAI_LOCATION="global")
        yield tokens


def hosted(provider, model, **settings):
    usual = assistant(provider, model=model, api_base=provider.url)
    del usual["api_key_env"]
    return usual | settings


def converse(stop="end_turn"):
    content = [{"reasoningContent": {"reasoningText": {"text": "Is it €9?"}}}, {"text": RIGHT}]
    usage = {"inputTokens": 1000, "outputTokens": 200}
    return Reply({"output": {"message": {"content": content}}, "stopReason": stop, "usage": usage})


def echo(request):
    return error(403, f"Rejected: {request.headers}")


def test_each_compatible_host_is_asked_with_its_own_key(tmp_path, provider, setenv):
    setenv(**{host.key_variables[0]: host.key_variables[0] + KEY for host in HOSTS.values()})
    conditions = {"effort": "high", "temperature": 0.5, "max_tokens": 50}
    entries = [
        hosted(provider, f"{name}/maker/any", id=name, api_base=f"{provider.url}/{name}/v1")
        | conditions
        for name in HOSTS
    ]

    command("run", study := tickets(tmp_path, 1, *entries))

    sent = {request.path: request for request in provider.requests}
    for name, host in HOSTS.items():
        request = sent[f"/{name}/v1/chat/completions"]
        assert request.headers["authorization"] == f"Bearer {host.key_variables[0]}{KEY}"
        assert request.json["model"].endswith("maker/any")
    rows = table(study, "answers")
    assert {(row["result"], row["sent_effort"]) for row in rows} == {("correct", "high")}


def test_ollama_needs_no_key_and_is_known_by_its_root(tmp_path, provider):
    command("run", tickets(tmp_path, 1, hosted(provider, "ollama_chat/llama3:8b")))

    (request,) = provider.requests
    assert (request.path, request.json["model"]) == ("/v1/chat/completions", "llama3:8b")


@pytest.mark.parametrize(
    ("variable", "path", "headers"),
    [
        ("AZURE_API_KEY", "", {"api-key": KEY, "authorization": None}),
        ("AZURE_AD_TOKEN", "/openai/v1/", {"api-key": None, "authorization": f"Bearer {KEY}"}),
    ],
)
def test_azure_takes_a_key_or_a_token(tmp_path, provider, setenv, variable, path, headers):
    setenv(**{variable: KEY})
    provider.answer = bodies.web_search()
    conditions = {"search": True, "effort": "low", "location": "DE"}
    azure = hosted(provider, "azure/mine", api_base=provider.url + path, **conditions)

    command("run", study := tickets(tmp_path, 1, azure))

    (request,) = provider.requests
    assert request.path.startswith("/openai/v1/responses")
    assert {name: request.headers.get(name) for name in headers} == headers
    assert (request.json["model"], request.json["store"]) == ("mine", False)
    (row,) = table(study, "answers")
    assert row["cited"] and row["sent_location"] == row["location"]
    command("verify", study)


def signature_of(request, region):
    """Signature Version 4, worked out from what arrived."""
    moment = request.headers["x-amz-date"]
    names = request.headers["authorization"].split("SignedHeaders=")[1].partition(",")[0]
    headers = "".join(f"{name}:{request.headers[name]}\n" for name in names.split(";"))
    parts = ["POST", quote(request.path), "", headers, names]
    canonical = "\n".join([*parts, hashlib.sha256(request.body).hexdigest()])
    scope = [moment[:8], region, "bedrock", "aws4_request"]
    text = ["AWS4-HMAC-SHA256", moment, "/".join(scope)]
    key = f"AWS4{AWS['AWS_SECRET_ACCESS_KEY']}".encode()
    for part in [*scope, "\n".join([*text, hashlib.sha256(canonical.encode()).hexdigest()])]:
        key = hmac.digest(key, part.encode(), "sha256")
    return key.hex()


def test_bedrock_gets_a_signed_request_and_none_of_it_is_kept(tmp_path, provider, setenv):
    setenv(**AWS, AWS_REGION="eu-west-1")
    provider.answer = lambda request: echo(request) if len(provider.requests) > 1 else converse()
    claude = hosted(provider, CLAUDE_ON_AWS, effort="low", system="Be brief.", concurrency=1)
    study = tickets(tmp_path, 2, claude)

    said = command("run", study, status=1).output

    first, second = provider.requests
    assert first.path == "/model/us.anthropic.claude-haiku-4-5-20251001-v1%3A0/converse"
    assert first.headers["authorization"].endswith(signature_of(first, "eu-west-1"))
    assert first.headers["x-amz-security-token"] == AWS["AWS_SESSION_TOKEN"]
    (row,) = (row for row in table(study, "answers") if row["outcome"] == "observed")
    assert (row["text"], row["sent_effort"]) == (RIGHT, "1024 tokens")
    assert max(float(each["cost"]) for each in table(study, "attempts")) > 0
    kept = all_that_is_kept(study) + said
    assert "Rejected" in kept
    assert not [s for s in (*AWS.values(), signature_of(second, "eu-west-1")) if s in kept]


@pytest.mark.parametrize(
    ("model", "effort", "reply", "outcome"),
    [
        ("us.anthropic.claude-haiku-5-5", "none", converse("max_tokens"), "truncated"),
        ("us.amazon.nova-2-lite-v1:0", "low", converse("guardrail_intervened"), "refused"),
        ("openai.gpt-oss-120b-1:0", "high", converse("malformed_model_output"), "failed"),
        ("global.openai.gpt-6.2-sol", "high", bodies.completion(RIGHT), "observed"),
    ],
)
def test_bedrock_takes_a_bearer_key(tmp_path, provider, setenv, model, effort, reply, outcome):
    setenv(AWS_BEARER_TOKEN_BEDROCK=KEY)
    provider.answer = reply
    study = tickets(tmp_path, 1, hosted(provider, f"bedrock/{model}", effort=effort), attempts=1)

    command("run", study, status=None)

    assert provider.requests[0].headers["authorization"] == f"Bearer {KEY}"
    (row,) = table(study, "answers")
    assert (row["outcome"], row["sent_effort"]) == (outcome, effort)
    command("verify", study)


def test_vertex_exchanges_a_key_for_one_token_and_keeps_neither(
    tmp_path, provider, google, private_key
):
    provider.answer = lambda r: echo(r) if len(provider.requests) > 2 else bodies.grounded()
    conditions = {"search": True, "terms_accepted": True, "effort": "low", "concurrency": 1}
    study = tickets(tmp_path, 3, hosted(provider, "vertex_ai/gemini-3.8-flash", **conditions))
    command("check", study)
    assert google.requests == []

    said = command("run", study, status=1).output

    request = provider.requests[0]
    assert request.path == (
        "/v1/projects/made-up/locations/global/publishers/google/models/"
        "gemini-3.8-flash:generateContent"
    )
    assert request.headers["authorization"] == f"Bearer {TOKEN}"
    assert request.json["tools"] == [{"googleSearch": {}}] and "store" not in request.json
    assert outcomes(study)["observed"] == 2
    (exchange,) = google.requests
    assertion = parse_qs(exchange.body.decode())["assertion"][0]
    kept = all_that_is_kept(study) + said
    assert "Rejected" in kept
    assert not [s for s in (TOKEN, assertion, private_key.split()[4]) if s in kept]


def test_claude_on_vertex_goes_on_after_a_pause_behind_a_gateway(tmp_path, provider, setenv):
    setenv(GOOGLE_OAUTH_ACCESS_TOKEN=TOKEN, VERTEXAI_PROJECT="p", VERTEXAI_LOCATION="us-east5")
    provider.answer = [
        bodies.message(bodies.SEARCH_BLOCKS, "pause_turn"),
        bodies.message(bodies.TEXT_BLOCKS),
    ]
    conditions = {"search": True, "location": "DE", "api_base": provider.url + "/gateway/v1"}
    study = tickets(tmp_path, 1, hosted(provider, "vertex_ai/claude-sonnet-4-6", **conditions))

    command("run", study)

    path = "/gateway/v1/projects/p/locations/us-east5/publishers/anthropic/models/"
    assert [(each.path, each.headers["authorization"]) for each in provider.requests] == [
        (path + "claude-sonnet-4-6:rawPredict", f"Bearer {TOKEN}")
    ] * 2
    (row,) = table(study, "answers")
    assert row["cited"] and row["sent_location"] == row["location"]
    command("verify", study)


def test_a_login_file_is_exchanged_again_when_its_token_ends(tmp_path, provider, google):
    login = {"type": "authorized_user", "client_id": "c", "client_secret": "s"}
    login |= {"refresh_token": KEY, "quota_project_id": "p", "token_uri": google.url}
    google.file.write_text(json.dumps(login))
    google.answer = lambda _: Reply(
        {"access_token": f"{TOKEN}{len(google.requests)}", "expires_in": 1}
    )
    provider.answer = bodies.grounded()

    command("run", tickets(tmp_path, 2, hosted(provider, "vertex_ai/gemini-3.8-flash")))

    tokens = {each.headers["authorization"] for each in provider.requests}
    assert tokens == {f"Bearer {TOKEN}1", f"Bearer {TOKEN}2"}


def test_a_refused_token_exchange_stops_the_assistant_and_quotes_nothing(
    tmp_path, provider, google
):
    google.answer = lambda request: Reply(
        {"error": "invalid_grant", "error_description": request.body.decode()}, 400
    )
    study = tickets(tmp_path, 1, hosted(provider, "vertex_ai/gemini-3.8-flash"))

    said = words(command("run", study, status=1))

    assert "no token for GOOGLE_APPLICATION_CREDENTIALS (invalid_grant)" in said
    assert "assertion" not in all_that_is_kept(study) + said
    assert provider.requests == []


@pytest.mark.parametrize(
    ("model", "variables", "message"),
    [
        ("azure/mine", {}, "AZURE_API_KEY is not set"),
        ("together_ai/maker/any", {}, "TOGETHERAI_API_KEY is not set"),
        (CLAUDE_ON_AWS, {"AWS_PROFILE": "any"}, "AWS_BEARER_TOKEN_BEDROCK is not set, nor"),
        (CLAUDE_ON_AWS, AWS, "AWS_REGION is not set"),
        ("vertex_ai/claude-sonnet-5-5", {}, "VERTEXAI_CREDENTIALS is not set"),
        ("vertex_ai/gemini-x", {"GOOGLE_OAUTH_ACCESS_TOKEN": KEY}, "VERTEXAI_PROJECT is not set"),
        ("vertex_ai/gemini-x", {"VERTEXAI_CREDENTIALS": "gone.json"}, "no readable JSON key"),
        ("vertex_ai/gemini-x", {"VERTEXAI_CREDENTIALS": '{"type": "external_account"}'}, "no rea"),
    ],
)
def test_a_missing_credential_is_named_before_any_call(
    tmp_path, provider, setenv, model, variables, message
):
    setenv(**variables)
    study = tickets(tmp_path, 1, hosted(provider, model))

    assert message in words(command("check", study))
    assert message in words(command("run", study, status=2))
    assert provider.requests == [] and not (tmp_path / "archive").exists()


def test_the_starters_address_is_reported_as_an_example(tmp_path, setenv):
    setenv(AZURE_API_KEY=KEY)

    study = command("init", tmp_path / "s", "--model", "azure/mine").stdout.strip()

    assert "api_base is still the example" in words(command("check", study))
