"""Counts, links, history, search, print and themes, on a small page of made-up exhibits."""

import base64
import io

import pypdfium2
import pytest
from axe_playwright_python.sync_playwright import Axe
from PIL import Image
from playwright.sync_api import expect
from report.small_page import exhibit, small_page

from answerprobe.rendering.document import SIGNS, Cell, Line, Plot, Plots, Segment, Table

pytestmark = [pytest.mark.browser, pytest.mark.xdist_group("browsing")]

TEXTS = {
    "cafe": "Café Zoë",
    "street": "Große Straße",
    "turkish": "İSTANBUL Işık",
    "arabic": "أَهْلاً بالمتحـف",
    "key": "かぎ",
    "oyster": "かき",
    "korea": "한국",
    "work": "काम",
    "less": "कम",
    "phrase": "The **adult**\n_ticket_ isn’t free",
    "apart": "a ticket for an adult",
    "broken": "入館\n料",
}


def numbered(n):
    links = [{"title": "Cited", "links": [{"url": f"https://s.example/{n}/page", "note": ""}]}]
    counts = {"invented": (n % 3, 3), "paired": (n // 3, 1)} if n < 5 else {}
    tags = {"assistant": ["a" if n < 25 and n % 2 == 0 else "b"], "few": [str(n < 25)]}
    return exhibit(f"n/{n}", f"Answer {n}.", links=links, counts=counts, tags=tags)


def red_picture():
    Image.new("RGB", (60, 60), "red").save(file := io.BytesIO(), "png")
    return "data:image/png;base64," + base64.b64encode(file.getvalue()).decode()


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    mark = {"start": 0, "end": 1, "quote": "x", "ruling": "ruled", "fields": [("Why", "a reason")]}
    exhibits = [
        exhibit("marked", "x", marks=[mark | {"tone": tone} for tone in SIGNS]),
        *map(numbered, range(210)),
        *(exhibit(id, text) for id, text in TEXTS.items()),
        exhibit(
            "old", tags={"listed": ["on request"], "round": ["1"]}, counts={"searched": (1, 1)}
        ),
    ]
    exhibits[25]["pictures"] = [{"title": "A step", "image": "red", "fields": []}]
    blocks = [
        Table("Short", ["Name"], [[Cell("a folded row")]], folded=True),
        Table("Long", ["Name"], [[Cell("one of many")]] * 101, folded=True),
        Plots([Plot("A plot", "", [Line(label="Alder", stack=[Segment("wrong", "bad", 0.5)])])]),
    ]
    path = tmp_path_factory.mktemp("small") / "page.html"
    return small_page(path, exhibits, blocks, ["A draft"], images={"red": red_picture()})


@pytest.fixture(scope="module")
def tab(tab_on, path):
    return tab_on(path)


@pytest.fixture
def page(tab):
    go(tab, "#")
    return tab


def go(page, place):
    page.evaluate("(place) => { location.hash = place }", place)


def ids(page):
    return page.locator("article").evaluate_all("cards => cards.map(card => card.dataset.id)")


def view(page):
    """All that Back must bring back."""
    return page.evaluate(
        """() => [
          location.hash, Math.round(scrollY), document.activeElement.outerHTML.slice(0, 80),
          [...document.querySelectorAll("#controls input, select")].map((each) => each.value),
          document.querySelector("#hits").checked, document.querySelector("#count").textContent,
          document.querySelectorAll("article").length, document.querySelectorAll("[open]").length,
        ]"""
    )


def printed(page):
    sheets = pypdfium2.PdfDocument(page.pdf())
    words = " ".join(sheet.get_textpage().get_text_range() for sheet in sheets)
    return sheets, " ".join(words.split())


def test_a_figure_counts_its_units_and_lists_its_hits_first(page):
    go(page, "#evidence?figure=invented")
    count = page.locator("#count")

    expect(count).to_have_text("4 of 15 asked facts invented, in 3 of 5 answers")
    assert ids(page) == ["n/1", "n/2", "n/4", "n/0", "n/3"]
    expect(page.locator(".tally").nth(1)).to_have_text("● 2 of 3 asked facts invented")
    page.locator("#hits").check()
    assert ids(page) == ["n/1", "n/2", "n/4"]
    assert [count.get_attribute(name) for name in ("data-hits", "data-total")] == ["4", "15"]
    expect(count).to_contain_text("Only the hits are listed: 3 answers.")


def test_what_is_listed_on_request_is_outside_the_default_count(page):
    for picked, words in {
        "": "223 of 223 answers: 223 correct",
        "listed=on+request": "0 of 223 answers",
        "round=1": "1 of 224 answers: 1 correct",
        "id=old": "1 of 224 answers: 1 correct",
        "figure=searched": "1 of 1 answer searched",
        "figure=paired": "Alder: 1 of 3 answers correct. Birch: 1 of 2 answers correct.",
        "figure=constructor": "0 of 224 answers",
        "id=none": "0 of 224 answers This page holds no answer with that id.",
    }.items():
        go(page, f"#evidence?{picked}")
        expect(page.locator("#count")).to_have_text(words)


def test_an_answer_has_a_link_that_opens_on_it(page, tab_on, path):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.locator('[data-id="n/7"]').get_by_text("Copy link").click()
    expect(page.locator('[data-id="n/7"] button')).to_have_text("Copied")

    address = page.evaluate("navigator.clipboard.readText()")
    other = tab_on(path, address.removeprefix(path.as_uri()))
    other.evaluate("scrollTo(0, 0)")
    other.reload()

    expect(other.locator("article")).to_be_focused()
    expect(other.locator("article")).to_be_in_viewport(ratio=1)
    assert ids(other) == ["n/7"]
    other.close()


def test_back_and_forward_retrace_every_step_with_its_place(page):
    views = []

    def use(control, action):
        control.focus()
        views.append(view(page))
        action(control)

    def press(control):
        control.press("Enter")

    page.locator("#more").click()
    page.locator('[data-id="n/30"] summary').first.click()
    use(page.locator('[data-id="n/30"] .share a'), press)
    use(page.locator("a", has_text="see invented"), press)
    use(page.locator("#hits"), lambda box: box.press("Space"))
    use(page.locator("select"), lambda menu: menu.select_option("a"))
    use(page.locator("#words"), lambda box: box.press_sequentially("answer 2"))
    use(page.locator("#picked button").first, press)
    use(page.locator("nav a").first, press)
    views.append(view(page))

    assert len({each[0] for each in views}) == 8
    expect(page.locator("#count")).to_contain_text("223 of 223")  # the address has no filter
    for wanted in views[-2::-1]:
        page.go_back()
        assert view(page) == wanted
    for wanted in views[1:]:
        page.go_forward()
        assert view(page) == wanted


def test_a_reload_keeps_the_filter_and_the_place(page):
    page.locator("select").select_option("b")
    page.locator("#more").click()
    before = view(page)

    page.reload()

    expect(page.locator("article")).to_have_count(40)
    assert view(page) == before


def test_search_ignores_accents_and_case_but_no_mark_that_makes_a_letter(page):
    wanted = {
        "cafe ZOE": ["cafe"], "strasse": ["street"], "GROẞE": ["street"],
        "istanbul ISIK": ["turkish"], "اهلا بالمتحف": ["arabic"],
        "かき": ["oyster"], "かぎ": ["key"], "한": ["korea"], "하": [], "कम": ["less"],
        "adult ticket": ["phrase", "apart"], '"adult ticket"': ["phrase"],
        "“adult ticket” isn't": ["phrase"], "‘ticket isn’t free’": ["phrase"],
        '"ticket for': ["apart"], "入館料": ["broken"],
        '"a reason"': ["marked"], "s.example/77/": ["n/77"], 'alder "answer 4"': ["n/4"],
        '"correct cafe"': [],
    }  # fmt: skip
    found = {}

    for words in wanted:
        page.locator("#words").fill(words)
        found[words] = ids(page)

    assert found == wanted


def test_a_printout_is_light_and_holds_all_that_it_counts_unfolded(page):
    page.emulate_media(color_scheme="dark")
    go(page, "#evidence?few=True")

    sheets, words = printed(page)

    assert "25 of 223 answers" in words and "printout stops" not in words
    assert all(f"s.example/{n}/page" in words for n in range(25))
    assert "a folded row" in words and "one of many" not in words
    assert words.count("left out of the printout") == 1 and "its 101 rows" in words
    last = sheets[len(sheets) - 1].render().to_pil().convert("RGB")
    colours = {colour: count for count, colour in last.getcolors(10**6)}
    assert max(colours, key=colours.get) == (255, 255, 255)
    assert colours.get((255, 0, 0), 0) > 1000  # the picture of a card that was not on the screen
    assert (len(ids(page)), page.locator("[open]").count()) == (20, 0)


def test_a_long_printout_says_before_and_after_where_it_stops(page):
    _, words = printed(page)

    before, cards, _ = words.split("stops after the first 200 of 223 answers and leaves out 23")
    assert "223 of 223 answers" in before
    assert cards.count("A question") == 200


def test_the_theme_follows_the_system_until_it_is_switched_and_both_are_legible(page):
    def check(ground, ink):
        expect(page.locator("body")).to_have_css("background-color", ground)
        expect(page.locator("svg text", has_text="Alder")).to_have_css("fill", ink)

    light = "rgb(255, 255, 255)", "rgb(28, 36, 48)"
    dark = "rgb(20, 24, 30)", "rgb(230, 234, 240)"
    go(page, "#evidence?id=marked")
    for scheme, colours in (("light", light), ("dark", dark)):
        page.emulate_media(color_scheme=scheme)
        check(*colours)
        assert Axe().run(page).response["violations"] == []

    page.locator("#theme").click()
    page.reload()
    check(*light)
    expect(page.locator("#theme")).to_have_attribute("aria-pressed", "false")
