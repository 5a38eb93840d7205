from collections import Counter

import pytest
from support.archives import everything_in
from support.provider import RIGHT, WRONG, Reply, chat, error
from support.studies import KEY, archive_of, assistant, command, outcomes, report, table, tickets


def test_only_observations_enter_a_rate(tmp_path, provider):
    replies = [
        RIGHT,
        WRONG,
        chat("I could not find the price."),
        chat("I'm sorry, but I can't help with that request."),
        chat(None, "content_filter"),
        chat("An adult ticket costs €1", "length"),
        chat(" "),
        error(500),
        None,
    ]
    provider.answer = lambda request: replies[request.number] or provider.hold()
    study = tickets(tmp_path, len(replies), assistant(provider), attempts=1, timeout=3)

    command("run", study)

    (figures,) = report(study)["assistants"]
    assert outcomes(study) == {
        "observed": 3,
        "refused": 2,
        "truncated": 1,
        "failed": 2,
        "timed_out": 1,
    }
    assert [figures["asked"][key] for key in ("hits", "total", "excluded")] == [1, 3, 6]
    assert [figures["accuracy"][key] for key in ("hits", "total")] == [1, 2]
    results = [row["result"] for row in table(study, "answers")]
    assert results == ["correct", "incorrect", "not_attempted", *[None] * 6]


def test_each_repeat_is_a_real_call_and_none_is_made_twice(tmp_path, provider):
    study = tickets(tmp_path, 2, assistant(provider), repeats=3)

    command("run", study)
    finished = archive_of(study).read_bytes()
    command("run", study, "--retry-failed")

    assert Counter(request.number for request in provider.requests) == {0: 3, 1: 3}
    assert archive_of(study).read_bytes() == finished


def test_one_repeat_is_asked_after_another_in_a_shuffled_order(tmp_path, provider):
    command("run", tickets(tmp_path, 15, assistant(provider), repeats=2, concurrency=1))

    order = [request.number for request in provider.requests]
    assert sorted(order[:15]) == sorted(order[15:]) == list(range(15))
    assert list(range(15)) != order[:15] != order[15:]


def test_an_answer_carries_its_conditions_and_its_bytes(tmp_path, provider):
    conditions = {"effort": "low", "temperature": 0.5, "max_tokens": 99, "system": "Be brief."}
    study = tickets(tmp_path, 1, assistant(provider, **conditions))
    command("run", study)

    (row,) = table(study, "answers")

    assert row.items() >= conditions.items()
    assert (row["requested_model"], row["model"]) == ("hosted_vllm/fake", "fake-2026-01-01")
    assert (row["search"], row["memory"], row["personalization"]) == (False, False, False)
    assert row["sent_effort"] == "low"
    assert command("show", study, row["id"][:6], "--raw").stdout_bytes == RIGHT.content


def test_failed_slots_are_asked_again_only_on_request_and_both_attempts_stay(tmp_path, provider):
    provider.answer = [error(400, "Not today"), RIGHT]
    study = tickets(tmp_path, 1, assistant(provider))

    assert "--retry-failed" in command("run", study).stderr
    command("run", study)
    assert outcomes(study) == {"failed": 1}
    command("run", study, "--retry-failed")

    assert outcomes(study) == {"observed": 1}
    first, second = table(study, "attempts")
    assert (first["reason"], second["outcome"]) == ("HTTP 400: Not today", "observed")
    assert b"Not today" in command("show", study, first["id"], "--raw", "--attempt", 1).stdout_bytes


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        (Reply(b"<html>Gateway</html>"), "not a JSON object"),
        (Reply({"surprise": True}), "unknown shape"),
        (Reply({"error": {"message": "Upstream died"}}), "error inside an HTTP 200: Upstream died"),
        (Reply(RIGHT.body, cut_at=40), "the connection broke"),
        (chat("€14.50", "tool_calls"), "finish_reason is tool_calls"),
        (chat("<think>It costs €14.50.</think>"), "the answer is empty"),
    ],
)
def test_a_reply_that_is_no_answer_fails_with_its_reason_and_is_kept(
    tmp_path, provider, reply, reason
):
    provider.answer = reply
    study = tickets(tmp_path, 1, assistant(provider), attempts=1)
    command("run", study)

    (row,) = table(study, "answers")

    assert (row["outcome"], row["text"]) == ("failed", None)
    assert reason in row["reason"]
    assert command("show", study, row["id"], "--raw").stdout_bytes == reply.content[: reply.cut_at]
    command("verify", study)


def test_a_change_of_returned_model_is_shown(tmp_path, provider):
    provider.answer = [chat("€14.50", model="fake-old"), chat("€14.50", model="fake-new")]

    said = command("run", tickets(tmp_path, 2, assistant(provider))).stdout

    assert "fake-old" in said and "fake-new" in said and "returned model changed" in said


@pytest.mark.parametrize(
    "reply",
    [
        chat(f"Your key is {KEY}."),
        error(400, f"Bad request from {KEY}", x_request_id=KEY),
        error(400, f"Bad request from {KEY[:8]}****{KEY[-4:]}"),
    ],
)
def test_an_echoed_key_is_never_stored_or_printed(tmp_path, provider, reply):
    provider.answer = reply
    study = tickets(tmp_path, 1, assistant(provider))

    printed = command("run", study).output

    assert provider.requests[0].headers["authorization"] == f"Bearer {KEY}"
    assert KEY[:8].encode() not in printed.encode() + everything_in(archive_of(study))
    assert table(study, "attempts")[0]["scrubbed"]


def test_an_answer_cannot_act_on_the_terminal(tmp_path, provider):
    provider.answer = chat("\x1b]0;title\x07[bold]€14.50[/bold]\u202e", model="fake\x1b[2J")
    study = tickets(tmp_path, 1, assistant(provider))

    printed = command("run", study).output
    printed += command("show", study, table(study, "answers")[0]["id"]).output

    assert "[bold]€14.50[/bold]" in printed
    assert not set(printed) & set("\x1b\x07\u202e")
