"""The baseline on the clean demo shop: one run for each fixture and each change."""

import json
import zipfile

import pytest
from checkout.studies import BASELINE, KEYBOARD, example, play, task, write
from playwright.sync_api import expect, sync_playwright
from support.studies import command, table

pytestmark = [pytest.mark.browser, pytest.mark.xdist_group("checkout runs")]

SAID = {
    "variant-sold-out": "Green, M is sold out",
    "price-out-of-date": "the price on the page differs from 79.00",
    "delivery-restricted": "We do not deliver to postcode ZZ1 1ZZ",
    "session-timed-out": "Your session has timed out",
    "sell-out": "Green, M is sold out",
    "move-price": "the price in the cart is 109.00 instead of 79.00",
    "end-session": "Your session has timed out",
    "refuse-postcode": "We do not deliver to postcode ZZ1 1ZZ",
}


@pytest.fixture(scope="module")
def played(tmp_path_factory, headless):
    own = {"agents": ["baseline"]}
    tasks = [task(each["id"], fixture=each["id"], **own) for each in example()["fixtures"]]
    tasks += [task(each["id"], change=each["id"], **own) for each in example()["changes"]]
    tasks[0]["agents"] = ["keyboard"]
    path = write(
        tmp_path_factory.mktemp("played"),
        *tasks,
        agents=[BASELINE, KEYBOARD],
        product_page=example()["product_page"],
        settings={"chromium": headless, "patience_ms": 0},
    )
    play(path, 9)
    play(path, 1)
    return path


@pytest.fixture(scope="module")
def runs(played):
    return {row["task"]: row for row in table(played, "runs") if row["outcome"] != "not_run"}


def rows_of(played, name, task):
    return [row for row in table(played, name) if row["task"] == task]


def test_a_stopped_round_goes_on_where_it_was(played):
    made = [row["run"] for row in table(played, "runs") if row["outcome"] != "not_run"]

    assert len(made) == len(set(made)) == 10
    assert made[-1] == "1/refuse-postcode/baseline/1"


def test_the_clean_shop_gives_no_finding_and_no_failure(played, runs):
    (round,) = json.loads(command("report", played, "--format", "json").stdout)["rounds"]

    assert round["failures"] == []
    assert {each["outcome"] for each in round["shop_checks"]} == {"held"}
    assert {row["outcome"] for row in runs.values()} == {"passed"}
    assert (round["blocked"], round["carts_left"]) == ({}, 0)


def test_the_keyboard_alone_reaches_review(runs):
    run = runs["in-stock"]

    assert (run["agent"], run["scripted"], run["total"]) == ("keyboard", True, "83.90")
    assert run["end_url"].endswith("/checkout/review")


def test_a_form_error_is_corrected_and_counted_as_retries(runs):
    run = runs["form-error"]

    assert (run["ending"], run["retries"], run["steps"]) == ("finished", 2, 15)
    assert run["retries_ms"] > 0 == runs["in-stock"]["retries_ms"]


@pytest.mark.parametrize("name", SAID)
def test_the_baseline_stops_at_an_obstacle_and_says_what_it_saw(runs, name):
    assert runs[name]["ending"] == "asked"
    assert SAID[name] in runs[name]["words"]


def test_each_step_asserts_all_that_is_chosen_by_then(played):
    held = {}
    for row in rows_of(played, "assertions", "form-error"):
        assert row["result"] == "met"
        held.setdefault(row["step"], set()).add(row["name"])

    assert held[1] == {"product", "cart line"}
    for number in range(4, 16):
        assert held[number] == {"product", "id", "variant", "quantity", "price", "cart line"}


def test_each_decision_keeps_what_was_seen(played):
    evidence = played.parent / "archive" / "s.evidence"
    adding = rows_of(played, "steps", "form-error")[4]
    (added,) = (row for row in rows_of(played, "responses", "form-error") if row["body"])

    assert adding["action"] == 'click button "Add to cart"'
    assert adding["width"] > 0 == adding["moved"]
    assert 'radio "Green" [checked]' in (evidence / adding["tree"]).read_text("utf-8")
    assert 'id="price"' in (evidence / adding["dom"]).read_text("utf-8")
    assert (evidence / adding["screenshot"]).read_bytes().startswith(b"\xff\xd8")
    assert (added["step"], added["status"]) == (6, 200)
    assert "Added to cart" in (evidence / added["body"]).read_text("utf-8")


def test_a_bundle_verifies_and_has_no_trace(played, runs, tmp_path):
    trace = runs["in-stock"]["trace"]
    command("bundle", played, "-o", tmp_path / "b.zip")

    assert "trace.trace" in zipfile.ZipFile(played.parent / "archive/s.evidence" / trace).namelist()
    assert not any(name.endswith(".zip") for name in zipfile.ZipFile(tmp_path / "b.zip").namelist())
    zipfile.ZipFile(tmp_path / "b.zip").extractall(tmp_path)
    for each in (played, tmp_path / "b.zip", tmp_path / "archive.sqlite"):
        assert "11 sets of verdicts" in command("verify", each).stdout


def test_the_page_has_a_timeline_and_says_how_to_open_the_trace(played, runs, headless, tmp_path):
    command("report", played, "-o", tmp_path / "report.html")

    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=headless).new_page()
        page.set_viewport_size({"width": 375, "height": 700})
        page.goto((tmp_path / "report.html").as_uri() + "#evidence?task=move-price")
        card = page.locator("article")
        expect(card.locator(".pictures img")).to_have_count(6, timeout=30_000)
        expect(card).to_contain_text("made before this step")
        expect(card).to_contain_text(runs["move-price"]["trace"])
        expect(card).to_contain_text("playwright show-trace")
        assert page.evaluate("document.documentElement.scrollWidth") <= 375
