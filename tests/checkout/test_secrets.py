"""A study whose plan would publish a secret is refused. No browser is needed."""

import pytest
import tomli_w
from checkout.studies import example, task, write
from support.studies import command, words

from answerprobe.shopping.checkout.contract.plan import CheckoutPlan

SECRET = "s3cr3t-4f9a81c2"
SESSION = {"name": "sid", "value": SECRET}
PASSWORD = {"do": "fill", "role": "textbox", "name": "Password", "value": SECRET}


def with_secret(where):
    script = example()["scripts"][0]
    return {
        "sid": {"tasks": [task(cookies=SESSION)]},
        "_shop": {"tasks": [task(cookies=SESSION | {"name": "_shop"})]},
        "lang_token": {"tasks": [task(cookies=SESSION | {"name": "lang_token"})]},
        "shop.prepare": {"shop": example()["shop"] | {"prepare": [PASSWORD]}},
        "script": {"scripts": [script | {"steps": [PASSWORD, *script["steps"]]}]},
    }[where]


@pytest.mark.parametrize("where", ["sid", "_shop", "lang_token", "shop.prepare", "script"])
def test_a_secret_that_is_spelled_out_is_not_registered(tmp_path, where):
    path = write(tmp_path, **with_secret(where))

    for verb in ("check", "register"):
        said = words(command(verb, path, status=2))
        assert where in said and "value_env" in said and SECRET not in said
    assert not any(SECRET.encode() in each.read_bytes() for each in tmp_path.glob("archive/*"))


def test_cookies_that_are_no_secret_are_registered(tmp_path):
    cookies = [
        {"name": "OptanonConsent", "value": "groups=C0001:1,C0002:0"},
        {"name": "storeLocale", "value": "en_GB.UTF-8"},
        {"name": "banner", "value": "dismissed"},
        {"name": "shop", "value": "dublin-north", "public": True},
        {"name": "sid", "value_env": "SHOP_SESSION"},
    ]

    command("register", write(tmp_path, task(cookies=cookies)))


def test_no_amendment_brings_a_secret_in(tmp_path):
    command("register", path := write(tmp_path))
    amendment = {"reason": "Sign in.", "tasks": [task(cookies=[SESSION])]}
    (tmp_path / "a.toml").write_text(tomli_w.dumps(amendment))

    assert "value_env" in words(command("amend", path, tmp_path / "a.toml", "--yes", status=2))


def test_a_study_that_was_registered_with_one_goes_on(tmp_path, monkeypatch):
    path = write(tmp_path, task(cookies=SESSION))
    with monkeypatch.context() as earlier:
        earlier.setattr(CheckoutPlan, "possible_secrets", lambda _: ())
        command("register", path)
    write(tmp_path, task(cookies=SESSION, runs=4))

    command("amend", path, "--from-edits", "--reason", "More runs.", "--yes")
    command("check", path)
    command("verify", path)
