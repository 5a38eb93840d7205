"""The study file of the checkout method."""

import re
import shutil
import tomllib

import pytest
from checkout.studies import example, task, write
from support.studies import ROOT, command, words

SHOP, GATE = example()["shop"], example()["stop_gate"]


def test_the_example_and_the_study_that_init_writes_have_no_mistakes(tmp_path):
    command("init", tmp_path / "mine", "--method", "checkout")

    assert "9 runs of 2 tasks" in words(command("check", tmp_path / "mine" / "mine.toml"))
    # A copy, since the example may have been run, and so registered, where it lies.
    copy = shutil.copy(ROOT / "examples" / "checkout.toml", tmp_path / "mine")
    assert "26 runs of 7 tasks" in words(command("check", copy))


def test_the_guides_tables_make_one_study(tmp_path):
    pages = ("checkout.md", "checkout-keys.md")
    guide = "".join((ROOT / "docs/shopping" / page).read_text("utf-8") for page in pages)
    (tmp_path / "s.toml").write_text(
        "\n".join(re.findall(r"(?s)```toml\n(.*?)```", guide)), "utf-8"
    )

    assert tomllib.loads((tmp_path / "s.toml").read_text("utf-8"))["shop"]["url"]
    assert "has no mistakes" in command("check", tmp_path / "s.toml").stdout


@pytest.mark.parametrize(
    ("own", "keys", "message"),
    [
        ({"runs": 2}, {}, "a standard task needs at least 3"),
        ({"runs": 4, "critical": True}, {}, "a critical task needs at least 5"),
        ({"fixture": "in-stok"}, {}, 'there is no fixture in-stok; did you mean "in-stock"'),
        ({"like": "nothing"}, {}, "there is no earlier nothing"),
        ({"expect": "order"}, {}, "only a sandbox may take an order"),
        ({"actions": ["click"]}, {}, "lacks fill, which the script jacket uses"),
        ({"start_url": "https://other.example/"}, {}, "would be blocked by the stop gate"),
        ({"start_url": "file:///etc/passwd"}, {}, "must be a web address"),
        ({"locale": "de-DE", "change": "sell-out"}, {}, "only English wordings are built in"),
        ({"fixture": "variant-sold-out", "change": "sell-out"}, {}, "can be finished"),
        ({"cookies": [{"name": "id", "value_env": "a secret!"}]}, {}, "not its value"),
        ({"viewport": "wide"}, {}, "a width and a height"),
        ({}, {"shop": SHOP | {"url": "https://shop.example"}}, "either url, or demo"),
        ({}, {"shop": SHOP | {"prepare": {"do": "fill", "role": "textbox"}}}, "needs a value"),
        ({}, {"shop": SHOP | {"cart": SHOP["cart"] | {"line": {"name": "name"}}}}, "facts.id"),
        ({}, {"stop_gate": GATE | {"allow": []}}, "would be blocked; allow it"),
        ({}, {"stop_gate": GATE | {"ordering": {"url": "/changes/*"}}}, "will not send it"),
        ({}, {"settings": {"demo_defects": ["slow"]}}, "there is no slow; there are"),
    ],
)
def test_a_mistake_is_named_before_anything_is_written(tmp_path, own, keys, message):
    path = write(tmp_path, task(**own), **keys)

    for name in ("check", "run"):
        assert message in words(command(name, path, status=2))
    assert not (tmp_path / "archive").exists()


def test_other_spellings_are_no_change_of_plan(tmp_path):
    command("register", write(tmp_path, task(actions=["click", "check", "fill"])))
    typed = {"locale": "EN_ie", "viewport": {"width": 1000, "height": 700}}

    command("check", write(tmp_path, task(actions=["Click", "CHECK", " fill"], **typed)))


def test_an_edit_to_the_adapter_needs_an_amendment(tmp_path):
    (tmp_path / "shop.py").write_text("# Nothing yet.\n", "utf-8")
    command("register", path := write(tmp_path, shop=SHOP | {"adapter": "shop.py"}))
    (tmp_path / "shop.py").write_text("def read_cart(page, url): ...\n", "utf-8")

    assert "amend" in command("run", path, status=2).output
