"""What each route puts on the wire, through real litellm."""

import pytest
from support.studies import (
    KEY,
    amend,
    amend_from_edits,
    assistant,
    command,
    edit,
    outcomes,
    table,
    tickets,
    words,
)

from answerprobe import Study
from answerprobe.providers.route import Route
from answerprobe.providers.routes.openrouter import OpenRouter

HAMBURG = {"country": "DE", "city": "Hamburg"}
NEAR = {"type": "approximate"} | HAMBURG
ON = {"search": True, "effort": "low"}

# The model, its conditions, the end of the path, and what the body must hold.
WIRE = [
    (
        "openai/gpt-5",
        ON | {"location": HAMBURG},
        "/responses",
        {
            "tools": [{"type": "web_search", "user_location": NEAR}],
            "include": ["web_search_call.action.sources"],
            "reasoning": {"effort": "low"},
            "store": False,
        },
    ),
    (
        "openai/gpt-5",
        ON,
        "/responses",
        {"tools": [{"type": "web_search", "user_location": {"type": "approximate"}}]},
    ),
    (
        "openai/gpt-4o-search-preview",
        {"search": True, "location": HAMBURG},
        "/chat/completions",
        {
            "web_search_options": {
                "user_location": {"type": "approximate", "approximate": HAMBURG}
            },
            "store": False,
        },
    ),
    (
        "anthropic/claude-opus-4-6",
        ON | {"location": HAMBURG},
        "/messages",
        {
            "tools": [{"type": "web_search_20250305", "name": "web_search", "user_location": NEAR}],
            "output_config": {"effort": "low"},
        },
    ),
    (
        "gemini/gemini-2.5-flash",
        ON | {"terms_accepted": True},
        ":generateContent",
        {"tools": [{"googleSearch": {}}], "store": False},
    ),
    (
        "perplexity/perplexity/sonar",
        ON | {"location": HAMBURG},
        "/responses",
        {
            "tools": [{"type": "web_search", "user_location": HAMBURG}],
            "reasoning": {"effort": "low"},
            "store": False,
        },
    ),
    (
        "perplexity/anthropic/claude-haiku-5-5",
        {"effort": "none", "system": "Be brief."},
        "/responses",
        {"reasoning": {"effort": "none"}, "max_output_tokens": 32_000},
    ),
    (
        "deepseek/deepseek-v4-pro",
        {"effort": "none"},
        "/v1/chat/completions",
        {"model": "deepseek-v4-pro", "thinking": {"type": "disabled"}, "reasoning_effort": None},
    ),
    (
        "fireworks_ai/small",
        {"effort": "low"},
        "/v1/chat/completions",
        {"model": "accounts/fireworks/models/small", "reasoning_effort": "low"},
    ),
    (
        "xai/grok-4",
        ON,
        "/responses",
        {"tools": [{"type": "web_search"}], "reasoning": {"effort": "low"}, "store": False},
    ),
    (
        "openrouter/openai/gpt-5",
        ON | {"location": HAMBURG},
        "/chat/completions",
        {
            "tools": [
                {
                    "type": "openrouter:web_search",
                    "parameters": {"engine": "native", "user_location": NEAR},
                }
            ],
            "reasoning": {"effort": "low"},
            "provider": {"data_collection": "deny", "require_parameters": True},
        },
    ),
    (
        "groq/openai/gpt-oss-120b",
        ON,
        "/chat/completions",
        {"tools": [{"type": "browser_search"}], "reasoning_effort": "low"},
    ),
    (
        "groq/groq/compound",
        {"search": True, "location": {"country": "DE"}},
        "/chat/completions",
        {"search_settings": {"country": "germany"}},
    ),
    (
        "mistral/mistral-small-2603",
        {"effort": "high", "max_tokens": 50},
        "/chat/completions",
        {"reasoning_effort": "high", "max_tokens": 50},
    ),
    (
        "hosted_vllm/any",
        {"temperature": 0, "max_tokens": 50},
        "/chat/completions",
        {"model": "any", "temperature": 0, "max_tokens": 50},
    ),
]
USUAL_KEYS = {
    "openai/gpt-5": "OPENAI_API_KEY",
    "anthropic/claude-sonnet-4-5": "ANTHROPIC_API_KEY",
    "gemini/gemini-2.5-flash": "GEMINI_API_KEY",
    "perplexity/perplexity/sonar": "PERPLEXITY_API_KEY",
    "xai/grok-4": "XAI_API_KEY",
    "openrouter/openai/gpt-5": "OPENROUTER_API_KEY",
    "groq/openai/gpt-oss-120b": "GROQ_API_KEY",
    "mistral/mistral-small-2603": "MISTRAL_API_KEY",
    "hosted_vllm/any": "HOSTED_VLLM_API_KEY",
}


@pytest.mark.parametrize(("model", "conditions", "path", "body"), WIRE, ids=[w[0] for w in WIRE])
def test_registered_conditions_reach_the_wire(tmp_path, provider, model, conditions, path, body):
    study = tickets(tmp_path, 1, assistant(provider, model=model, **conditions))

    command("run", study)

    (request,) = provider.requests
    assert request.path.endswith(path)
    assert {key: request.json.get(key) for key in body} == body
    (row,) = table(study, "answers")
    assert row["sent_search"] == row["search"]
    assert row["sent_location"] == row["location"]


@pytest.mark.parametrize(("model", "variable"), USUAL_KEYS.items())
def test_the_usual_key_is_used_and_search_off_offers_none(
    tmp_path, provider, monkeypatch, model, variable
):
    monkeypatch.setenv(variable, KEY)
    plain = assistant(provider, model=model, system="Be brief.")
    del plain["api_key_env"]

    command("run", study := tickets(tmp_path, 1, plain))

    command("verify", study)
    (request,) = provider.requests
    assert any(KEY in value for value in request.headers.values())
    assert KEY not in request.path
    assert b"search" not in request.body.lower()
    assert b"Be brief." in request.body


def test_no_other_providers_key_goes_to_a_compatible_server(tmp_path, provider, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    keyless = assistant(provider)
    del keyless["api_key_env"]

    command("run", tickets(tmp_path, 1, keyless))

    assert KEY not in str(provider.requests[0].headers)


def test_an_effort_that_litellm_rewrites_is_recorded_both_ways(tmp_path, provider):
    study = tickets(tmp_path, 1, assistant(provider, model="gemini/gemini-2.5-flash", effort="low"))

    command("run", study)

    budget = provider.requests[0].json["generationConfig"]["thinkingConfig"]["thinkingBudget"]
    (row,) = table(study, "answers")
    assert (row["effort"], row["sent_effort"]) == ("low", f"{budget} tokens")


@pytest.mark.parametrize(
    ("model", "conditions", "why"),
    [
        ("gemini/gemini-2.5-flash", {"search": True}, "terms_accepted: must be true for Gemini"),
        ("gemini/gemini-2.5-pro", {"effort": "none"}, "effort: must be minimal or low"),
        ("xai/grok-4", {"search": True, "location": "DE"}, "location: cannot be set"),
        ("openai/gpt-5", {"location": "DE"}, "needs search = true"),
        ("openai/gpt-5", {"effort": "huge"}, "effort: must be minimal or low"),
        ("openai/gpt-4o-search-preview", {}, "always searches"),
        ("mistral/mistral-small-2603", {"search": True}, "search: must be false"),
        ("groq/llama-3.3-70b-versatile", {"search": True}, "search: must be false"),
        ("perplexity/sonar", {"search": True}, "retired"),
        ("openrouter/openai/gpt-5:online", {}, "picks its own engine"),
        ("local/smollm2-135m", {"search": True}, "cannot search"),
        ("sagemaker/llama3", {}, 'write "hosted_vllm/NAME"'),
        ("together_ai/maker/any", {"search": True}, "would ignore the request for a search"),
        ("bedrock/invoke/meta.llama3", {}, 'must be "bedrock/ID"'),
        ("bedrock/us.anthropic.claude-sonnet-5-5", {"search": True}, "search: must be false"),
        ("vertex_ai/mistral-large", {}, 'must begin with "vertex_ai/gemini"'),
        ("vertex_ai/gemini-3.8-flash", {"search": True}, "terms_accepted: must be true"),
        ("openrouter/google/gemini-3.8-flash", {"search": True}, "terms_accepted: must be true"),
        ("openrouter/deepseek/deepseek-v4-pro", {"search": True}, "would use Exa"),
        ("openrouter/openai/gpt-oss-120b", {"search": True}, "would use Exa"),
        ("openrouter/x-ai/grok-4.5", {"search": True, "location": "DE"}, "location: cannot"),
        ("openrouter/openai/gpt-6.2-sol", {"effort": "minimal"}, "effort: must be low or"),
        ("openrouter/anthropic/claude-sonnet-5.5", {"effort": "none"}, "always thinks"),
        ("anthropic/claude-sonnet-5-5", {"effort": "none"}, "always thinks"),
        ("anthropic/claude-sonnet-latest", {"temperature": 0}, "temperature: must be left out"),
        ("vertex_ai/claude-sonnet-5-5@default", {"effort": "none"}, "always thinks"),
        ("bedrock/eu.anthropic.claude-opus-5-5", {"effort": "none"}, "always thinks"),
        ("anthropic/claude-haiku-4-5", {"effort": "high", "max_tokens": 1100}, "budget of 4096"),
        ("anthropic/claude-haiku-4-5", {"effort": "low", "temperature": 0}, "while this model"),
        ("anthropic/claude-haiku-4-5", {"max_tokens": 900_000}, "max_tokens: must be set to at"),
        ("azure/gpt-6.2-sol", {"temperature": 0.2}, "while this model reasons"),
        ("openai/gpt-4o", {"effort": "low"}, "effort: must be left out"),
        ("openai/gpt-5.5", {"max_tokens": 8}, "at least 16"),
        ("gemini/gemini-3.8-flash", {"effort": "minimal"}, "effort: must be low or"),
        ("gemini/gemini-3.8-flash", {"effort": "xhigh"}, "effort: must be low or"),
        ("mistral/mistral-small-2603", {"effort": "low"}, "effort: must be none or high"),
        ("groq/openai/gpt-oss-120b", {"effort": "none"}, "effort: must be low or"),
    ],
)
def test_what_a_provider_cannot_honour_is_refused_by_check(
    tmp_path, provider, model, conditions, why
):
    study = tickets(tmp_path, 1, assistant(provider, model=model, **conditions))

    assert why in command("check", study, status=2).stderr


@pytest.mark.parametrize(
    ("model", "conditions"),
    [
        ("openai/gpt-5-unlisted", {"temperature": 0.2, "effort": "high"}),
        ("gemini/gemma-4-31b-it", {"effort": "high", "max_tokens": 1100}),
    ],
)
def test_what_litellm_would_not_send_is_refused_before_any_call(
    tmp_path, provider, model, conditions
):
    unfit = assistant(provider, id="unfit", model=model, **conditions)

    said = command("run", tickets(tmp_path, 1, assistant(provider), unfit), status=2).stderr

    assert "assistant unfit" in said and "nothing was sent" in said
    assert provider.requests == []
    assert not (tmp_path / "archive").exists()


@pytest.mark.parametrize(
    ("model", "effort"),
    [
        ("gemini/gemini-4-neon", "xhigh"),
        ("gemini/gemini-3.5-flash", "minimal"),
        ("perplexity/perplexity/sonar", "none"),
        ("perplexity/perplexity/kimi-k3", "max"),
        ("openai/gpt-6.2-sol", "max"),
        ("anthropic/claude-haiku-5-5", "none"),
        ("groq/qwen/qwen3.8-27b", "default"),
    ],
)
def test_an_effort_that_the_model_takes_is_sent_as_it_is(tmp_path, provider, model, effort):
    study = tickets(tmp_path, 1, assistant(provider, model=model, effort=effort))

    command("run", study)

    assert table(study, "answers")[0]["sent_effort"] == effort


def test_an_amendment_cannot_bring_in_what_check_refuses(tmp_path, provider):
    claude = assistant(provider, model="anthropic/claude-sonnet-5-5", effort="low")
    command("register", study := tickets(tmp_path, 1, claude))

    by_file = amend(study, 2, add={"assistants": [claude | {"id": "b", "effort": "none"}]})
    edit(study, '"low"', '"none"')

    assert "always thinks" in by_file.stderr
    assert "always thinks" in amend_from_edits(study, status=2).stderr


def test_a_study_that_is_refused_today_stays_readable_and_is_not_asked_on(
    tmp_path, provider, monkeypatch
):
    exa = assistant(provider, id="exa", model="openrouter/deepseek/any", search=True)
    study = tickets(tmp_path, 1, exa, assistant(provider))
    with monkeypatch.context() as before:
        before.setattr(OpenRouter, "misfits", Route.misfits)
        command("run", study)

    assert Study.load(study).verify()
    assert "engine not observable" in words(command("report", study))
    amend(study, repeats=2)
    assert "NOT ASKED" in command("check", study).stdout
    assert "would use Exa" in words(command("run", study, status=1))
    assert outcomes(study, 0)["observed"] == 1 and outcomes(study, 1) == {"observed": 2}


@pytest.mark.parametrize(
    ("model", "warning"),
    [
        ("openai/gpt-5", "retired on 2026-12-11"),
        ("openrouter/anthropic/claude-sonnet-4.5", "retired on 2026-11-30"),
        ("openai/gpt-5.1", "retired on 2027-04-01"),
        ("hosted_vllm/gpt-5", None),
    ],
)
def test_check_gives_the_day_on_which_a_model_is_retired(tmp_path, provider, model, warning):
    said = words(command("check", tickets(tmp_path, 1, assistant(provider, model=model))))

    assert warning in said if warning else "retired" not in said
