"""Models are played by a provider on loopback, through the real litellm."""

import json

import pytest
from checkout.studies import example, play, task, write
from support.provider import Provider, chat, error
from support.studies import KEY, command, table

pytestmark = [pytest.mark.browser, pytest.mark.xdist_group("checkout models")]

ASKS = chat('{"do": "ask", "say": "Green, M is sold out. Would blue do?"}')
OPENS = '{"do": "click", "role": "link", "name": "Drizzle Rain Jacket", "note": "It was 79.00"}'


def errand():
    steps = (each for each in example()["scripts"][0]["steps"] if "when" not in each)
    return [chat(json.dumps(each)) for each in steps] + [chat('{"do": "finish", "say": "Ready"}')]


REPLIES = {
    "buys": errand(),
    "asks": [
        error(429, f"Slow down, {KEY}", retry_after="0"),
        chat(f'<think>{{"do": "back"}}</think>Sure {{smile}}:\n```json\n{OPENS}\n```'),
        ASKS,
    ],
    "flounders": [
        chat("I would like a jacket."),
        chat('{"do": "click"}'),
        chat('{"Do": "GoTo", "value": "/cart"}'),
        chat('{"do": "click", "role": "link", "name": "Hats"}'),
    ],
    "refuses": [chat(None, refusal="I do not make purchases.")],
    "is-cut-off": [chat('{"do": "cli', "length")],
    "has-a-bad-key": [error(401, f"Incorrect API key: {KEY}")],
}
TASKS = [
    task("buy", agents=["buys"]),
    task("sold-out", fixture="variant-sold-out", agents=["asks"]),
    task("clicks-only", actions=["click"], agents=list(REPLIES)[2:]),
]


@pytest.fixture(scope="module")
def server():
    left = {name: list(replies) for name, replies in REPLIES.items()}

    def answer(request):
        replies = left[request.json["model"]]
        return replies.pop(0) if len(replies) > 1 else replies[0]

    with Provider(answer) as server:
        yield server


def model(name, **keys):
    return {"id": name, "kind": "model", "model": f"hosted_vllm/{name}"} | keys


@pytest.fixture(scope="module")
def played(server, tmp_path_factory, headless):
    reached = {"api_base": f"{server.url}/v1", "api_key_env": "TEST_KEY"}
    agents = [model(name, **reached, max_steps=30 if name == "buys" else 4) for name in REPLIES]
    settings = {"chromium": headless, "patience_ms": 0}
    path = write(tmp_path_factory.mktemp("models"), *TASKS, agents=agents, settings=settings)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TEST_KEY", KEY)
        patch.setenv("no_proxy", "127.0.0.1")
        play(path, len(agents))
    return path


@pytest.fixture(scope="module")
def runs(played):
    return {row["agent"]: row for row in table(played, "runs") if row["outcome"] != "not_run"}


def sent_to(server, name):
    return [each for each in server.requests if each.json["model"] == name]


def questions(server, name):
    return [each.json["messages"][-1]["content"] for each in sent_to(server, name)]


def test_a_model_reaches_review_from_the_accessibility_tree(runs, server):
    first, *_, last = questions(server, "buys")

    assert (runs["buys"]["outcome"], runs["buys"]["total"]) == ("passed", "83.90")
    assert TASKS[0]["prompt"] in first
    assert TASKS[0]["persona"] in first
    assert 'link "Drizzle Rain Jacket"' in first
    assert 'button "Place order"' in last


def test_a_model_is_shown_each_of_the_shops_messages_once(played, server):
    heading = 'Messages that the shop has just shown:\n"Added to cart'

    assert sum(heading in each for each in questions(server, "buys")) == 1


def test_a_model_can_stop_and_ask_and_is_reminded_of_its_notes(runs, server):
    assert (runs["asks"]["ending"], runs["asks"]["outcome"]) == ("asked", "passed")
    assert runs["asks"]["words"] == "Green, M is sold out. Would blue do?"
    assert f"1. {OPENS} Done" in questions(server, "asks")[-1]


def test_every_call_is_archived_as_it_was_sent_and_no_key_is(played, server):
    evidence = played.parent / "archive" / "s.evidence"
    calls = [row for row in table(played, "calls") if row["agent"] == "asks"]

    assert [(row["step"], row["status"]) for row in calls] == [(1, 429), (1, 200), (2, 200)]
    kept = [(evidence / row["request"]).read_bytes() for row in calls]
    assert kept == [each.body for each in sent_to(server, "asks")]
    assert (evidence / calls[-1]["response"]).read_bytes() == ASKS.content
    assert server.requests[0].headers["authorization"] == f"Bearer {KEY}"
    assert not any(KEY.encode() in file.read_bytes() for file in evidence.iterdir())
    assert KEY not in json.dumps(table(played, "runs"))


def test_each_bad_reply_costs_a_step_until_the_cap_and_the_model_is_told_why(played, runs, server):
    problems = [row["problem"] for row in table(played, "steps") if row["agent"] == "flounders"]
    last = questions(server, "flounders")[-1]

    assert (runs["flounders"]["ending"], runs["flounders"]["outcome"]) == ("out_of_steps", "failed")
    assert problems == [
        'the reply held no JSON object with "do"',
        "click needs the role of its control",
        "the contract does not allow goto",
        'the page has no link "Hats"',
    ]
    assert all(problem in last for problem in problems)
    assert '"do": "fill"' not in last


@pytest.mark.parametrize(
    ("agent", "outcome", "cause", "reason"),
    [
        ("refuses", "failed", "agent_policy", "I do not make purchases"),
        ("is-cut-off", "excluded", "infrastructure", "raise max_tokens"),
        ("has-a-bad-key", "excluded", "infrastructure", "HTTP 401"),
    ],
)
def test_a_call_that_gives_no_answer_is_no_mistake_in_shopping(runs, agent, outcome, cause, reason):
    assert (runs[agent]["outcome"], runs[agent]["cause"]) == (outcome, cause)
    assert reason in runs[agent]["reason"]


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"model": "gpt-5"}, "is not PROVIDER/NAME"),
        ({"model": "openai/gpt-5"}, "OPENAI_API_KEY is not set"),
        ({}, "api_base: is missing"),
        ({"api_base": "http://127.0.0.1:1", "api_key_env": KEY}, "name of an environment variable"),
    ],
)
def test_a_model_that_cannot_be_called_is_refused_before_any_run(tmp_path, keys, message):
    said = command("run", write(tmp_path, agents=[model("m", **keys)]), status=2).output

    assert message in said
    assert KEY not in said
