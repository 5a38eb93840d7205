import re
from functools import cache
from xml.etree import ElementTree

import pytest
from findings.made_up import FAILED, tickets
from playwright.sync_api import expect
from report.showcase import HOSTILE, showcase
from support.studies import command

pytestmark = [pytest.mark.browser, pytest.mark.xdist_group("report page")]


@cache
def page_file(study):
    path = study.archive.with_name("report.html")
    command("report", study.archive, "-o", path)
    return path


@pytest.fixture
def visit(browser):
    """Open a study's page. The test fails on any console message, dialog or further request."""
    context, unwanted = browser.new_context(offline=True), []

    def visit(study, width=1280, place=""):
        page, address = context.new_page(), page_file(study).as_uri()
        page.set_viewport_size({"width": width, "height": 800})
        for event in ("console", "pageerror", "dialog"):
            page.on(event, unwanted.append)
        page.on("request", lambda sent: sent.url.startswith(address) or unwanted.append(sent.url))
        page.goto(address + place)
        expect(page.locator("#count")).to_contain_text("answers", timeout=30_000)
        return page

    yield visit
    context.close()
    assert unwanted == []


def listed(page):
    return int(page.locator("#count").inner_text().split()[0].replace(",", ""))


def test_the_first_screen_gives_each_rate_its_interval_and_what_was_left_out(visit, full):
    page = visit(full)

    for each in full.findings().assistants.values():
        shown = [
            f"{each.asked.value:.1%}",
            f"{each.asked.low:.1%} to",
            f"{each.slots.excluded} of {each.slots.planned}",
        ]
        for words in shown:
            expect(page.locator("#summary text", has_text=words).first).to_be_in_viewport(ratio=1)


def test_a_figure_leads_to_the_answers_that_it_counts_and_back(visit, full):
    page, cedar = visit(full), full.findings().assistants["cedar"]

    page.locator("#summary").get_by_role("link", name=re.compile("^Cedar")).first.click()

    expect(page.locator("#count")).to_contain_text(f"{cedar.asked.total} of 360 answers")
    expect(page.locator("article").first).to_be_in_viewport()
    page.get_by_role("combobox", name="Result").select_option("incorrect")
    assert listed(page) == cedar.results.incorrect > 0
    page.go_back()
    expect(page.locator("#summary")).to_be_in_viewport()


def test_every_link_finds_answers_and_as_many_as_its_figure_says(visit, full):
    page = visit(full)
    page.add_style_tag(content="main { display: none }")  # spares a layout for every link

    links = page.evaluate(
        """() => [...document.querySelectorAll('a[href^="#evidence?"]')].map((link) => {
          history.replaceState(null, "", link.getAttribute("href"));
          dispatchEvent(new Event("hashchange"));
          const cell = link.closest("td"), found = document.getElementById("count").textContent;
          return [cell?.dataset.label, cell?.textContent, parseInt(found), location.hash];
        })"""
    )

    assert [address for *_, found, address in links if not found] == []
    # In this study an answer is asked for one fact, so these rates count answers.
    totals = ("Asked", "Invented", "Not attempted", "Searched", "Cited", "Only retrieved", "Absent")
    counts = ("Excluded", "Failed", "Observed")
    checked = 0
    for column, words, found, address in links:
        if column in totals and (total := re.search(r"\d+ of (\d+),", words)):
            assert found == int(total[1]), address
            checked += 1
        elif column in ("Answers that cite it", "Answers that retrieved it"):
            assert found == int(re.search(r"(\d+) of \d+,", words)[1]), address
        elif column in counts:
            assert found == int(words.split()[0]), address
    assert checked > 150


def test_answers_can_be_filtered_searched_and_paged(visit, full):
    page, rows = visit(full), list(full.rows("answers"))

    page.get_by_role("combobox", name="Language").select_option("ja")
    page.get_by_role("searchbox").fill("１４.５０ harbour MUSEUM")

    wanted = [
        row["id"]
        for row in rows
        if row["language"] == "ja" and "14.50" in (row["text"] or "") and "harb" in row["question"]
    ]
    shown = page.locator("article").evaluate_all("cards => cards.map(card => card.dataset.id)")
    assert shown == wanted != []
    page.get_by_role("searchbox").fill("")
    page.get_by_role("button", name="Remove the filter language").click()
    page.get_by_role("button", name="Show more").click()
    assert (listed(page), page.locator("article").count()) == (len(rows), 40)


def test_a_claim_is_marked_in_the_text_beside_its_fact_reason_and_sources(visit, full):
    page = visit(full, place="#evidence?assistant=dogwood&result=incorrect&language=en")
    card = page.locator("article").first

    claim = next(row for row in full.rows("claims") if row["id"] == card.get_attribute("data-id"))

    expect(card.locator(".text mark")).to_have_text(claim["quote"])
    expect(card.locator(".text mark")).to_have_attribute("data-sign", "✗1")
    for words in (claim["reference"], claim["reason"], claim["subject"]):
        expect(card.locator(".marks")).to_contain_text(words)
    expect(page.locator("#exhibits")).to_contain_text("Retrieved: not observable")


def test_the_keyboard_alone_gets_from_a_plot_to_its_answers(visit, full):
    page = visit(full)
    page.locator("nav a").last.focus()

    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator("#evidence h2")).to_be_focused()
    page.keyboard.press("Tab")
    page.keyboard.type("locker")

    expect(page.locator("#picked")).to_contain_text("Alder (search on)")
    assert 0 < listed(page) < full.findings().assistants["alder-on"].asked.total


def test_each_answer_has_its_own_language_and_direction(visit, full):
    for language, direction in (("ar", "rtl"), ("ja", "ltr")):
        page = visit(full, place=f"#evidence?language={language}&outcome=observed")

        expect(page.locator("article .text").first).to_have_attribute("lang", language)
        expect(page.locator("article h3").first).to_have_css("direction", direction)


def test_nothing_runs_past_the_edge_of_a_phone(visit, full, hostile):
    for study in (full, hostile):
        page = visit(study, width=360)

        page.locator("details").evaluate_all("all => all.forEach(each => each.open = true)")

        overflowing = "all => all.filter(each => each.scrollWidth > each.clientWidth + 1).length"
        assert page.locator("html, .scroll").evaluate_all(overflowing) == 0


def test_printing_unfolds_the_tables_and_drops_the_controls(visit, full):
    page = visit(full)

    page.emulate_media(media="print")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")

    expect(page.get_by_role("group", name="By language").last).to_be_visible()
    expect(page.get_by_role("searchbox")).to_be_hidden()


def test_every_plot_saves_as_an_svg_that_names_its_study(visit, hostile):
    page = visit(hostile)
    links = page.locator("a.save").all()

    for link in links:
        with page.expect_download() as saving:
            link.click()
        picture = ElementTree.parse(saving.value.path()).getroot()
        assert picture.tag == "{http://www.w3.org/2000/svg}svg"
        assert "odd &amp; [study]" in "".join(picture.itertext())
    assert len(links) == page.locator("figure").count() + 1 > 6


def test_no_text_of_an_answer_or_a_study_comes_alive(visit, hostile):
    page = visit(hostile)

    assert page.locator("article .text").first.text_content().startswith(HOSTILE)
    expect(page.locator("mark.good")).to_have_text("€14.50")  # after characters of two code units
    assert page.locator("img, iframe, [onerror]").count() == 0
    assert page.locator("script").count() == 2
    targets = page.locator("a").evaluate_all("all => all.map(a => a.getAttribute('href'))")
    assert [each for each in targets if not each.startswith(("#", "data:image/svg+xml"))] == []
    expect(page.locator("article").first).to_contain_text("javascript:alert(1)")


def test_a_source_study_leads_with_sources_and_draws_no_hidden_fetch(visit, tmp_path):
    page = visit(showcase(tmp_path, with_facts=False, places=2))

    titles = page.locator("#summary figcaption b").all_inner_texts()
    assert titles == ["Searched", "Cited", "Cited of fetched", "Left out"]
    birch = page.locator("#sources figure", has_text="Birch")
    expect(birch).to_contain_text("not observable")
    expect(birch).not_to_contain_text("retrieved in")


def test_a_page_beyond_its_size_says_what_it_leaves_out(visit, tmp_path):
    page = visit(tickets(tmp_path, repeats=51, a=[FAILED] * 200))

    expect(page.locator("#evidence")).to_contain_text("10,000 of the 10,200 planned answers")
    assert (listed(page), page.locator("article").count()) == (10_000, 20)
