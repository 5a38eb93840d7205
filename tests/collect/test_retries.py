import time
from collections import Counter, defaultdict
from email.utils import formatdate

import pytest
from support.provider import RIGHT, Reply, chat, error
from support.studies import assistant, command, outcomes, report, table, tickets


def gemini_limit(quota, delay):
    details = [{"violations": [{"quotaId": quota}]}, {"retryDelay": delay}]
    return Reply({"error": {"message": "You exceeded your current quota", "details": details}}, 429)


def test_only_a_passing_fault_is_tried_again(tmp_path, provider):
    statuses = [500, 529, 408, 400, 422]
    provider.answer = lambda request: error(statuses[request.number])

    command("run", tickets(tmp_path, len(statuses), assistant(provider), attempts=2))

    calls = Counter(statuses[request.number] for request in provider.requests)
    assert calls == {500: 2, 529: 2, 408: 2, 400: 1, 422: 1}


def test_the_wait_that_a_provider_asks_for_is_kept(tmp_path, provider):
    limits = {
        "seconds": lambda: error(429, retry_after="2"),
        "overloaded": lambda: error(503, retry_after="2"),
        "date": lambda: error(429, retry_after=formatdate(time.time() + 3, usegmt=True)),
        "body": lambda: gemini_limit("RequestsPerMinute", "2s"),
    }
    calls = defaultdict(list)

    def answer(request):
        name = request.path.split("/")[1]
        calls[name].append(request.at)
        return limits[name]() if len(calls[name]) == 1 else RIGHT

    provider.answer = answer
    # Each has an address of its own, so that no one's wait holds up another.
    apart = [assistant(provider, id=name, api_base=f"{provider.url}/{name}") for name in limits]
    study = tickets(tmp_path, 1, *apart)

    command("run", study)

    waited = {name: second - first >= 2 for name, (first, second) in calls.items()}
    assert waited == dict.fromkeys(limits, True)
    assert [row["outcome"] for row in table(study, "answers")] == ["observed"] * len(limits)


def test_a_passing_rate_limit_costs_no_slot(tmp_path, provider):
    provider.answer = [*[error(429, retry_after_ms="20")] * 6, RIGHT]
    study = tickets(tmp_path, 2, assistant(provider), attempts=1)

    command("run", study)

    assert outcomes(study) == {"observed": 2}


def test_a_rate_limit_pauses_every_assistant_on_the_account(tmp_path, provider):
    def answer(request):
        if request is provider.requests[0]:
            return error(429, retry_after="2")
        time.sleep(0.7 * (request is provider.requests[1]))  # so that the 429 is read first
        return RIGHT

    provider.answer = answer
    both = assistant(provider), assistant(provider, id="b")

    command("run", tickets(tmp_path, 3, *both, concurrency=1))

    assert provider.requests[2].at - provider.requests[0].at >= 2


def test_a_stated_pace_is_kept(tmp_path, provider):
    started = time.monotonic()

    command("run", tickets(tmp_path, 5, assistant(provider), requests_per_minute=120))

    assert provider.requests[-1].at - started >= 2


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        (error(401, "Incorrect API key"), "the key was rejected"),
        (error(400, "API key not valid"), "the key was rejected"),
        (error(429, "No funds", "insufficient_quota"), "the quota or credit is spent"),
        (error(402), "the quota or credit is spent"),
        (gemini_limit("RequestsPerDay", "1s"), "at least for today"),
        (error(404, "No such model"), "the model or the address is unknown"),
        (error(429, retry_after="7200"), "a wait of 7200 s"),
    ],
)
def test_a_dead_account_stops_its_assistant_and_no_other(tmp_path, provider, fault, cause):
    provider.answer = lambda request: fault if "dead" in request.path else RIGHT
    dead = assistant(provider, id="dead", api_base=provider.url + "/dead")
    study = tickets(tmp_path, 10, dead, assistant(provider), concurrency=2)

    assert cause in command("run", study, status=1).stderr

    assert outcomes(study, 0)["not_run"] >= 8
    assert report(study)["assistants"][0]["asked"]["value"] is None
    assert outcomes(study, 1) == {"observed": 10}


def test_a_missing_key_leaves_only_its_assistant_unasked(tmp_path, provider):
    keyless = assistant(provider, id="keyless", api_key_env="UNSET_KEY")
    study = tickets(tmp_path, 2, keyless, assistant(provider))

    assert "UNSET_KEY is not set" in command("check", study).stdout
    assert "UNSET_KEY is not set" in command("run", study, status=1).stderr
    assert [outcomes(study, 0), outcomes(study, 1)] == [{"not_run": 2}, {"observed": 2}]


def test_with_no_key_at_all_nothing_is_registered(tmp_path, provider):
    study = tickets(tmp_path, 1, assistant(provider, api_key_env="UNSET_KEY"))

    assert "No assistant can be asked" in command("run", study, status=2).stderr
    assert not (tmp_path / "archive").exists()


def test_a_slow_provider_holds_up_no_other(tmp_path, provider):
    def answer(request):
        if sum("slow" not in each.path for each in provider.requests) == 20:
            provider.released.set()
        return provider.hold() if "slow" in request.path else RIGHT

    provider.answer = answer
    slow = assistant(provider, id="slow", api_base=provider.url + "/slow")

    command("run", tickets(tmp_path, 20, slow, assistant(provider), concurrency=2))

    assert sum("slow" in request.path for request in provider.requests[:22]) == 2


@pytest.mark.parametrize(
    ("reply", "timeout", "advice"),
    [
        (chat(""), 60, "Raise max_tokens"),
        (None, 0.5, "Raise timeout"),
        (error(503), 2, "Check api_base"),
        (error(400), 60, "Check the model"),
    ],
)
def test_useless_replies_stop_an_assistant_early(tmp_path, provider, reply, timeout, advice):
    provider.answer = lambda _: reply or provider.hold()
    study = tickets(tmp_path, 40, assistant(provider), timeout=timeout)

    assert advice in command("run", study, status=1).stderr
    assert len(provider.requests) <= 20

    provider.answer = RIGHT
    command("run", tickets(tmp_path, 40, assistant(provider)), "--retry-failed")
    assert outcomes(study) == {"observed": 40}


def test_a_slot_that_the_model_needs_longer_for_is_bought_twice_at_most(tmp_path, provider):
    replies = [
        provider.hold,
        lambda: time.sleep(0.55) or error(504),
        lambda: Reply(b" " * 9, drip=1),
    ]
    provider.answer = lambda request: replies[int(request.path.split("/")[1])]()
    each = [assistant(provider, id=f"a{n}", api_base=f"{provider.url}/{n}") for n in range(3)]

    said = command("run", tickets(tmp_path, 1, *each, timeout=1)).stderr

    assert list(Counter(request.path for request in provider.requests).values()) == [2, 2, 2]
    assert "a0: 1 slot took over 1 s. Raise timeout" in said


def test_a_passing_outage_is_waited_out_with_few_calls_and_costs_no_slot(tmp_path, provider):
    def answer(request):
        began = provider.requests[10].at if len(provider.requests) > 10 else request.at + 1
        return error(503) if 0 <= request.at - began < 3 else RIGHT

    provider.answer = answer
    study = tickets(tmp_path, 40, assistant(provider), attempts=3)

    assert "a is waiting for its provider" in command("run", study).stderr

    assert outcomes(study) == {"observed": 40}
    assert len(provider.requests) <= 40 + 25


def test_failures_that_overtake_slow_answers_stop_nothing(tmp_path, provider):
    provider.answer = lambda request: chat("") if request.number else time.sleep(1) or RIGHT
    study = tickets(tmp_path, 14, assistant(provider), attempts=1, concurrency=14)

    command("run", study)

    assert outcomes(study) == {"observed": 1, "failed": 13}


def test_hard_questions_that_hold_up_every_worker_stop_nothing(tmp_path, provider):
    hard = set()

    def answer(request):
        if 5 <= provider.requests.index(request) < 13:
            hard.add(request.number)
        return chat("") if request.number in hard else RIGHT

    provider.answer = answer
    study = tickets(tmp_path, 30, assistant(provider), attempts=3)

    command("run", study)

    assert outcomes(study) == {"observed": 22, "failed": 8}


def test_slots_that_failed_before_do_not_keep_the_rest_from_being_asked(tmp_path, provider):
    provider.answer = [*[error(400), RIGHT] * 15, error(401)]
    study = tickets(tmp_path, 35, assistant(provider), concurrency=1)
    command("run", study, status=1)
    hard = {request.number for request in provider.requests[::2]}
    provider.answer = lambda request: error(400) if request.number in hard else RIGHT

    command("run", study, "--retry-failed")

    assert outcomes(study) == {"observed": 19, "failed": 16}
