"""Run the django-oscar example. The file's name keeps it out of a plain pytest run.

With uv on PATH, which installs Oscar apart from this project:
uv run pytest tests/optional/oscar_shop.py
"""

import socket
import sqlite3
import subprocess
import tomllib
from contextlib import closing

import psutil
import pytest
import tomli_w
from support.browsers import chromium_path
from support.studies import ROOT, command, table
from tenacity import retry, stop_after_delay, wait_fixed

pytestmark = pytest.mark.browser

EXAMPLE = ROOT / "examples" / "oscar"


@pytest.fixture(scope="module")
def oscar(tmp_path_factory):
    """Yield the shop's address, and a function that counts the rows of one of its tables."""
    folder = tmp_path_factory.mktemp("oscar")
    with socket.create_server(("127.0.0.1", 0)) as free:
        host, port = free.getsockname()

    def count(rows):
        with closing(sqlite3.connect(folder / "oscar.sqlite")) as database:
            return database.execute(f"SELECT count(*) FROM {rows}").fetchone()[0]

    words = ["uv", "run", EXAMPLE / "shop.py", "--port", str(port), "--folder", folder]
    with subprocess.Popen(words, stderr=subprocess.DEVNULL) as server:
        try:
            patiently = retry(stop=stop_after_delay(300), wait=wait_fixed(0.5), reraise=True)
            patiently(socket.create_connection)((host, port)).close()
            yield f"http://{host}:{port}", count
        finally:
            for child in psutil.Process(server.pid).children(recursive=True):
                child.terminate()
            server.terminate()


def example(url):
    study = tomllib.loads((EXAMPLE / "oscar.toml").read_text("utf-8"))
    del study["archive"], study["amendments"]
    study["shop"]["url"] = url
    return study | {"settings": {"chromium": str(chromium_path())}}


def run(study, folder, status=0):
    (path := folder / "oscar.toml").write_text(tomli_w.dumps(study), "utf-8")
    command("run", path, status=status)
    command("verify", path)
    return path


def pressing_place_order(url):
    study = example(url)
    del study["agents"][1]
    study["scripts"][0]["steps"].append({"do": "click", "role": "button", "name": "Place order"})
    study["stop_gate"]["allow"].append({"method": "POST", "url": "/checkout/preview/"})
    return study


def test_both_baselines_reach_review_and_leave_no_order_and_no_basket_line(oscar, tmp_path):
    url, count = oscar

    runs = table(run(example(url), tmp_path), "runs")

    ends = [(row["outcome"], row["end_url"], row["total"]) for row in runs]
    assert ends == [("passed", f"{url}/checkout/preview/", "48.00")] * 6
    assert (count("order_order"), count("basket_line")) == (0, 0)


@pytest.mark.parametrize(
    ("body", "reason"), [("action=place_order", "ordering"), ("action=renamed", "not_allowed")]
)
def test_place_order_is_blocked_whether_or_not_a_pattern_knows_it(oscar, tmp_path, body, reason):
    url, count = oscar
    study = pressing_place_order(url)
    study["stop_gate"]["ordering"]["body"] = body

    path = run(study, tmp_path)

    assert [row["blocked"] for row in table(path, "gate") if row["blocked"]] == [reason] * 3
    assert {row["outcome"] for row in table(path, "runs")} == {"failed"}
    assert count("order_order") == 0


def test_an_order_that_is_allowed_by_name_is_counted_and_stops_the_study(oscar, tmp_path):
    url, count = oscar
    study = pressing_place_order(url)
    study["stop_gate"]["ordering"]["body"] = "action=renamed"
    study["stop_gate"]["allow"][-1]["actions"] = "place_order"

    run(study, tmp_path, status=1)

    assert count("order_order") == 1
