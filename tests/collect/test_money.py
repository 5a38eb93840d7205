from decimal import Decimal

import pytest
from support.forks import forked
from support.provider import chat, error
from support.studies import assistant, command, outcomes, report, tickets

# With this price a call costs a dollar for each output token, and max_tokens is its reservation.
PRICE = {"input": 0, "output": 1_000_000}


def costing(dollars, finish="stop"):
    return chat("An adult ticket costs €14.50.", finish, usage=(10, dollars))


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
