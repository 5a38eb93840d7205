import time
from decimal import Decimal

import pytest
from support import bodies
from support.forks import forked
from support.provider import RIGHT, Reply, chat, error
from support.studies import assistant, command, outcomes, report, table, tickets, words

from answerprobe.providers.conditions import Conditions
from answerprobe.providers.readings import Reading, Usage

# With this price a call costs a dollar for each output token, and max_tokens is its reservation.
PRICE = {"input": 0, "output": 1_000_000}
CHEAP = {"input": 1, "output": 1}


def costing(dollars, finish="stop"):
    return chat("An adult ticket costs €14.50.", finish, usage=(10, dollars))


def using(reply=RIGHT, **usage):
    return Reply(reply.body | {"usageMetadata" if "candidates" in reply.body else "usage": usage})


def slowly(reply, seconds=0.1):
    return lambda _: time.sleep(seconds) or reply


def spent(study):
    return Decimal(report(study)["cost"]["dollars"])


def test_check_shows_calls_tokens_and_a_cost_range_with_search_fees(tmp_path, provider):
    priced = assistant(provider, search=True, price={"input": 0, "output": 0, "search": 1})
    listed = assistant(provider, id="listed", model="openai/gpt-5")
    study = tickets(tmp_path, 5, priced, listed, assistant(provider, id="unlisted"), repeats=2)

    said = " ".join(command("check", study).stdout.split())

    assert "30 calls" in said and "10 calls, about 190 prompt tokens" in said
    assert "an estimated $0.00 to $30.00" in said
    assert "unknown for unlisted;" in said
    assert provider.requests == []
    assert not (tmp_path / "archive").exists()


def test_an_unknown_cost_is_not_shown_as_nothing(tmp_path, provider):
    study = tickets(tmp_path, 2, assistant(provider))

    assert "unknown for 2 calls" in command("run", study).stdout


def test_a_budget_needs_a_price(tmp_path, provider):
    study = tickets(tmp_path, 1, assistant(provider), budget=5)

    assert "price: a budget needs one" in command("run", study, status=2).stderr
    assert provider.requests == []


def test_no_call_starts_once_the_budget_is_reached_even_after_a_restart(tmp_path, provider):
    provider.answer = costing(2)
    capped = assistant(provider, price=PRICE, max_tokens=2)
    study = tickets(tmp_path, 10, capped, budget=6)

    assert "the budget of $6 is spent" in command("run", study, status=1).stderr
    command("run", study, status=1)
    assert (len(provider.requests), spent(study)) == (3, 6)

    command("run", tickets(tmp_path, 10, capped, budget=20))
    assert outcomes(study) == {"observed": 10}


def test_a_billed_failure_counts_and_a_rejected_call_does_not(tmp_path, provider):
    provider.answer = [costing(3, "error"), error(400)]
    study = tickets(tmp_path, 2, assistant(provider, price=PRICE), attempts=1)

    command("run", study)

    assert (outcomes(study), spent(study)) == ({"failed": 2}, 3)


def test_an_overshoot_is_reported(tmp_path, provider):
    provider.answer = costing(7)
    study = tickets(tmp_path, 3, assistant(provider, price=PRICE, max_tokens=5), budget=5)

    assert "overshot the budget" in command("run", study, status=1).stdout
    assert Decimal(report(study)["cost"]["overshoot"]) == 2


@pytest.mark.xdist_group("forks")
def test_an_interrupted_attempt_keeps_its_reservation(tmp_path, provider):
    provider.answer = lambda _: provider.hold()
    study = tickets(tmp_path, 5, assistant(provider, price=PRICE, max_tokens=4), budget=8)
    with forked("run", study) as run:
        provider.wait_for(2)
        run.kill()

    command("run", study, status=1)

    assert (len(provider.requests), spent(study)) == (2, 8)


@pytest.mark.parametrize("assistants", [1, 6])
def test_a_budget_holds_when_calls_cost_far_more_than_estimated(tmp_path, provider, assistants):
    provider.answer = slowly(costing(300_000))
    price = {"input": 0, "output": 1}
    each = [assistant(provider, id=f"a{n}", price=price) for n in range(assistants)]
    study = tickets(tmp_path, 30, *each, concurrency=30, budget=1)

    command("run", study, status=1)
    assert spent(study) <= Decimal("1.5")

    command("run", tickets(tmp_path, 30, *each, concurrency=30, budget=2), status=1)
    assert 2 <= spent(study) <= Decimal("2.4")


def test_cheap_calls_that_overtake_a_dear_one_let_no_more_start(tmp_path, provider):
    def answer(request):
        if provider.requests.index(request) % 3 < 2:
            return costing(1)
        return time.sleep(0.5) or costing(5_000_000)

    provider.answer = answer
    priced = assistant(provider, price={"input": 0, "output": 1})
    study = tickets(tmp_path, 60, priced, concurrency=60, budget=4)

    command("run", study, status=1)

    assert spent(study) < 11


def test_calls_in_flight_widen_as_costs_become_known(tmp_path, provider):
    def answer(request):
        if len(provider.requests) == 28:
            provider.released.set()
        return provider.hold() if provider.requests.index(request) >= 24 else RIGHT

    provider.answer = answer
    study = tickets(tmp_path, 28, assistant(provider, price=CHEAP), budget=5, timeout=20)

    command("run", study)

    assert (outcomes(study), len(provider.requests)) == ({"observed": 28}, 28)


def test_the_judge_is_held_to_the_budget_too(tmp_path, provider):
    verdict = slowly(chat('{"claims": []}', usage=(0, 300_000)))
    provider.answer = lambda request: verdict(request) if "judge" in request.path else RIGHT
    judge = {"model": "hosted_vllm/fake", "api_base": provider.url + "/judge"}
    keys = {"scoring": {"judge": judge}}
    study = tickets(tmp_path, 12, assistant(provider), keys=keys, price=CHEAP, budget=1)

    command("run", study, status=1)

    assert outcomes(study) == {"observed": 12}
    assert 1 <= spent(study) < Decimal("1.6")


def test_a_provider_that_states_costs_needs_no_price(tmp_path, provider):
    provider.answer = slowly(using(prompt_tokens=10, completion_tokens=5, cost=0.4))
    study = tickets(tmp_path, 9, assistant(provider, model="openrouter/maker/fake"), budget=1)

    assert "the budget of $1 is spent" in command("run", study, status=1).stderr
    assert spent(study) == Decimal("1.2")


def test_a_budget_is_not_spent_blindly_when_no_cost_is_stated_after_all(tmp_path, provider):
    study = tickets(tmp_path, 9, assistant(provider, model="openrouter/maker/fake"), budget=1)

    assert "the budget needs a price" in command("run", study, status=1).stderr
    assert len(provider.requests) == 1


def test_after_a_restart_a_call_of_unknown_cost_counts_as_the_dearest(tmp_path, provider):
    provider.answer = [using(prompt_tokens=10, cost=1), Reply(RIGHT.body, cut_at=9)]
    routed = assistant(provider, model="openrouter/maker/fake")
    command("run", tickets(tmp_path, 9, routed, attempts=1, budget=1), status=1)

    study = tickets(tmp_path, 9, routed, attempts=1, budget=3)
    command("run", study, status=1)

    assert (len(provider.requests), spent(study)) == (3, 3)


@pytest.mark.parametrize(
    "limited",
    [
        Reply({"error": {"message": "Rate limit exceeded upstream", "code": 429}}),
        Reply({"status": "failed", "output": [], "error": {"code": "rate_limit_exceeded"}}),
        error(402, "in_flight_budget_exhausted", retry_after="1"),
    ],
)
def test_a_rate_limit_in_any_form_is_free(tmp_path, provider, limited):
    provider.answer = [limited, costing(1)]
    capped = assistant(provider, price=PRICE, max_tokens=5)
    study = tickets(tmp_path, 2, capped, attempts=1, budget=5)

    command("run", study)

    assert (outcomes(study), spent(study)) == ({"observed": 2}, 2)


LIMIT = {"error": {"message": "Rate limit exceeded", "code": 429}}


@pytest.mark.parametrize(
    "replies",
    [
        [Reply(LIMIT | {"usage": {"cost": 0.04}})],
        [Reply(using(chat("An adult", "error")).body | LIMIT)],
        [Reply(costing(1).body | {"choices": [{"message": {}}]} | LIMIT)],
        [bodies.message(stop="pause_turn"), Reply(LIMIT, 429)],
    ],
)
def test_a_billed_rate_limit_uses_up_an_attempt(tmp_path, provider, replies):
    provider.answer = [*replies, RIGHT]
    priced = assistant(provider, model="anthropic/claude-sonnet-5-5", price=CHEAP)

    command("run", study := tickets(tmp_path, 1, priced, attempts=1))

    assert (outcomes(study), len(provider.requests)) == ({"failed": 1}, len(replies))


@pytest.mark.parametrize(
    "usage",
    [
        {},
        {"prompt_tokens": 0, "completion_tokens": 0, "total_tokens": 0},
        {"prompt_tokens": 0, "completion_tokens": 0, "cost": 0},
        {"prompt_tokens": 20, "completion_tokens": 0},
    ],
)
def test_an_uncounted_answer_holds_its_reservation_and_is_not_published_as_spending(
    tmp_path, provider, usage
):
    provider.answer = [costing(1), using(**usage)]
    capped = assistant(provider, price=PRICE, max_tokens=2)
    study = tickets(tmp_path, 9, capped, budget=4, concurrency=1)

    said = words(command("run", study, status=1))

    cost = report(study)["cost"]
    assert (len(provider.requests), cost["unknown_calls"], cost["overshoot"]) == (3, 2, None)
    assert (Decimal(cost["dollars"]), Decimal(cost["reserved"])) == (5, 4)
    assert "about $1.00 as far as known, and unknown for 2 calls" in said
    assert "overshot" not in said and "is spent, or reserved" in said


def test_a_continued_turn_that_breaks_off_has_a_cost_that_is_partly_unknown(tmp_path, provider):
    provider.answer = [bodies.message(stop="pause_turn"), Reply(RIGHT.body, cut_at=9)]
    capped = assistant(provider, model="anthropic/claude-sonnet-5-5", price=PRICE, max_tokens=20)

    command("run", study := tickets(tmp_path, 1, capped, attempts=1, budget=25))

    cost = report(study)["cost"]
    assert (spent(study), Decimal(cost["reserved"]), cost["unknown_calls"]) == (30, 20, 1)
    assert cost["overshoot"] is None


def gemini(prompt, cached=0, queries=()):
    candidate = {"content": {"parts": [{"text": "Yes."}]}, "finishReason": "STOP"}
    candidate["groundingMetadata"] = {"webSearchQueries": list(queries)}
    tokens = {"promptTokenCount": prompt, "cachedContentTokenCount": cached}
    return using(Reply({"candidates": [candidate]}), candidatesTokenCount=1000, **tokens)


def responded(tier="default", model="returned", **details):
    reply = bodies.responses(service_tier=tier, model=model)
    return using(reply, input_tokens=100_000, output_tokens=1000, input_tokens_details=details)


def claude(stop="end_turn", **tokens):
    return using(bodies.message(bodies.TEXT_BLOCKS, stop), output_tokens=1000, **tokens)


SEARCHING = {"search": True, "terms_accepted": True}
MILLION = {"prompt_tokens": 900_000, "completion_tokens": 100_000}
OWN_KEY = {"is_byok": True, "cost": 0.002} | MILLION
UPSTREAM = {"cost_details": {"upstream_inference_cost": 0.04}}
# Dollars are worked out from the rates in litellm's table, given here for a million tokens.
BILLS = {
    "own-key": ("openrouter/m/fake", {}, [using(**OWN_KEY, **UPSTREAM)], "0.042"),
    "own-key-fee-alone": ("openrouter/m/fake", {"price": CHEAP}, [using(**OWN_KEY)], "1"),
    "free": ("openrouter/m/fake", {"price": CHEAP}, [using(cost=0, **MILLION)], "0"),
    "credits": ("openrouter/m/fake", {}, [using(cost=0.04, **UPSTREAM)], "0.04"),
    "own-price": (
        "hosted_vllm/fake",
        {"price": CHEAP | {"cached": 0.1}},
        [using(**MILLION, prompt_cache_hit_tokens=500_000)],
        "0.55",
    ),
    # 2 in, 0.2 cached and 12 out; above 200,000 tokens, 4 in and 18 out; 0.014 for a query
    "long": ("gemini/gemini-3.1-pro-preview", {}, [gemini(300_000)], "1.218"),
    "gemini-cache": ("gemini/gemini-3.1-pro-preview", {}, [gemini(100_000, 50_000)], "0.122"),
    "per-query": ("gemini/gemini-3.1-pro-preview", SEARCHING, [gemini(1000, 0, "abc")], "0.056"),
    # 1.25 in and 10 out; 0.035 for a prompt that searched
    "per-prompt": ("gemini/gemini-2.5-pro", SEARCHING, [gemini(1000, 0, "abc")], "0.04625"),
    # 2 in, 0.1 cached, 2.5 written to the cache and 10 out; priority is double
    "openai-cache": (
        "openai/gpt-6.2-sol",
        {},
        [responded(cached_tokens=50_000, cache_write_tokens=10_000)],
        "0.12",
    ),
    "tier": ("openai/gpt-6.2-sol", {}, [responded("priority")], "0.42"),
    "alias": ("openai/ours", {}, [responded(model="gpt-6.2-sol")], "0.21"),
    "claude-cache": (
        "anthropic/claude-sonnet-5-5",
        {},
        [claude(input_tokens=1000, cache_read_input_tokens=90_000)],
        "0.021",
    ),
    "continued": (
        "anthropic/claude-sonnet-5-5",
        {},
        [claude("pause_turn", input_tokens=5000), error(400)],
        "0.02",
    ),
}


def test_a_call_is_booked_as_its_provider_bills_it(tmp_path, provider):
    replies = {name: iter(replies) for name, (_, _, replies, _) in BILLS.items()}
    provider.answer = lambda request: next(replies[request.path.split("/")[1]])
    each = [
        assistant(provider, id=name, model=model, api_base=f"{provider.url}/{name}", **settings)
        for name, (model, settings, _, _) in BILLS.items()
    ]
    study = tickets(tmp_path, 1, *each)

    command("run", study)

    booked = {row["assistant"]: Decimal(str(row["cost"])) for row in table(study, "attempts")}
    assert booked == {name: Decimal(bill[-1]) for name, bill in BILLS.items()}


@pytest.mark.parametrize(
    ("model", "cached", "dollars"),
    [
        ("azure/gpt-6.2-sol", {"input_tokens_details": {"cached_tokens": 50_000}}, "0.115"),
        ("azure/our-deployment", {}, "0.21"),
        ("vertex_ai/claude-sonnet-5-5", {"cache_read_input_tokens": 50_000}, "0.115"),
        ("vertex_ai/gemini-2.5-pro", {}, "0.135"),
        ("bedrock/converse/amazon.nova-pro-v1:0", {"cacheReadInputTokens": 50_000}, "0.0532"),
        ("deepseek/deepseek-chat", {"prompt_cache_hit_tokens": 50_000}, "0.01582"),
        ("hosted_vllm/gpt-6.2-sol", {}, None),
    ],
)
def test_each_host_has_its_own_prices(model, cached, dollars):
    from answerprobe.calling.billing import response_cost  # here, since it loads litellm

    usage = Usage(input_tokens=100_000, output_tokens=1000)
    reading = Reading(outcome="observed", model="gpt-6.2-sol", usage=usage)
    conditions = Conditions(id="a", model=model, search=False)

    cost = response_cost(conditions, None, reading, Reply({"usage": cached}).content)

    assert cost == (dollars and Decimal(dollars))
