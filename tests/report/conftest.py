import pytest
from findings.made_up import RIGHT, app, build, searching, ticket
from report.showcase import HOSTILE, showcase
from support.browsers import headless_path


@pytest.fixture(scope="session")
def full(tmp_path_factory):
    return showcase(tmp_path_factory.mktemp("full"), places=6)


@pytest.fixture(scope="session")
def hostile(tmp_path_factory):
    """A study with markup, formulas and escape codes in every place that takes text."""
    cited = ["javascript:alert(1)", 'https://odd.example/"><img src=x>', "data:text/html,<b>"]
    about = {"assistant": "a", "question": "q0"}
    credit = {"by": "person", "name": HOSTILE, "how": HOSTILE}
    question = {"id": "q0", "text": HOSTILE, "facts": ["f0"]}
    return build(
        tmp_path_factory.mktemp("hostile"),
        [
            about | searching(f"{HOSTILE}\n\n😀😀 {RIGHT}", cited, model=HOSTILE),
            about | {"text": "- a list\n=2+2;=3+3"},
        ],
        name="odd &amp; [study]",
        assistants=[app("a", name=HOSTILE, search=True, system=HOSTILE)],
        questionsets=[
            {"language": "en", "written": credit, "checked": credit, "questions": [question]}
        ],
        facts=[ticket(0, subject=HOSTILE, source="javascript:alert(2)")],
        contact=HOSTILE,
        repeats=2,
    )


@pytest.fixture(scope="module")
def browser():
    path = headless_path()
    from playwright.sync_api import sync_playwright

    # Playwright keeps an event loop running, so it must end with the module that uses it.
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture(scope="module")
def tab_on(browser):
    """Open a page's file. Any console message, dialog or further request is a failure."""
    context, unwanted = browser.new_context(offline=True), []

    def tab_on(path, place=""):
        page, address = context.new_page(), path.as_uri()
        for event in ("console", "pageerror", "dialog"):
            page.on(event, unwanted.append)
        page.on("request", lambda sent: sent.url.startswith(address) or unwanted.append(sent.url))
        page.goto(address + place)
        page.locator("#count:not(:empty)").wait_for()
        return page

    yield tab_on
    context.close()
    assert unwanted == []
