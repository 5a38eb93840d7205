"""What each route puts on the wire, through real litellm."""

import pytest
from support.studies import KEY, assistant, command, table, tickets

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
            "provider": {"data_collection": "deny"},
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
        ("gemini/gemini-2.5-pro", {"effort": "none"}, "always thinks"),
        ("xai/grok-4", {"search": True, "location": "DE"}, "location: cannot be set"),
        ("openai/gpt-5", {"location": "DE"}, "needs search = true"),
        ("openai/gpt-5", {"effort": "huge"}, "effort: must be none or minimal"),
        ("openai/gpt-4o-search-preview", {}, "always searches"),
        ("mistral/mistral-small-2603", {"search": True}, "search: must be false"),
        ("groq/llama-3.3-70b-versatile", {"search": True}, "search: must be false"),
        ("perplexity/sonar", {"search": True}, "retired"),
        ("openrouter/openai/gpt-5:online", {}, "picks its own engine"),
        ("local/smollm2-135m", {"search": True}, "cannot search"),
        ("ollama/llama3", {}, 'write "hosted_vllm/NAME"'),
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
        ("openai/gpt-5", {"temperature": 0.2, "effort": "high"}),
        ("anthropic/claude-sonnet-4-5", {"effort": "high", "max_tokens": 1100}),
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
