import base64
from functools import cache
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect
from report.showcase import HOSTILE, showcase
from support.studies import command

from answerprobe.questions.findings.figures import TITLES

pytestmark = [pytest.mark.browser, pytest.mark.xdist_group("report page")]


@pytest.fixture(scope="module")
def visit(tab_on):
    """Go to a place in a study's page, which is made and loaded once."""

    @cache
    def tab_of(study):
        path = study.archive.with_name("report.html")
        command("report", study.archive, "-o", path)
        return tab_on(path)

    def visit(study, width=1280, place="#"):
        page = tab_of(study)
        page.set_viewport_size({"width": width, "height": 800})
        page.evaluate("(place) => { location.hash = place }", place)
        return page

    return visit


def listed(page):
    return int(page.locator("#count").inner_text().split()[0].replace(",", ""))


def test_the_first_screen_gives_each_rate_its_interval_and_what_was_left_out(visit, full):
    page = visit(full)
    page.evaluate("scrollTo(0, 0)")

    for each in full.findings().assistants.values():
        shown = [
            f"{each.asked.value:.1%}",
            f"{each.asked.low:.1%} to",
            f"{each.slots.excluded} of {each.slots.planned}",
        ]
        for words in shown:
            expect(page.locator("#summary text", has_text=words).first).to_be_in_viewport(ratio=1)


def test_answers_can_be_filtered_searched_and_paged(visit, full):
    page, rows = visit(full), list(full.rows("answers"))

    page.locator("#controls").get_by_label("Language", exact=True).select_option("ja")
    page.locator("#words").fill("「１４.５０ です」 harbour MUSEUM")

    wanted = [
        row["id"]
        for row in rows
        if row["language"] == "ja" and "14.50" in (row["text"] or "") and "harb" in row["question"]
    ]
    shown = page.locator("article").evaluate_all("cards => cards.map(card => card.dataset.id)")
    assert shown == wanted != []
    page.locator("#words").fill("")
    page.locator("#picked").get_by_label("Remove the filter language").click()
    page.locator("#more").click()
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


def test_the_keyboard_alone_gets_from_a_plot_to_its_answers_and_back(visit, full):
    page, asked = visit(full), full.findings().assistants["alder-on"].asked
    page.locator("nav a").last.focus()

    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator("#evidence h2")).to_be_focused()
    expect(page.locator("#count")).to_contain_text(f"{asked.hits} of {asked.total} asked facts")
    page.keyboard.press("Tab")
    page.keyboard.type("locker")

    expect(page.locator("#picked")).to_contain_text("Alder (search on)")
    assert 0 < int(page.locator("#count").get_attribute("data-total")) < asked.total
    page.go_back()
    page.go_back()
    expect(page.locator("#summary svg a").first).to_be_focused()
    expect(page.locator("#summary svg a").first).to_be_in_viewport()


def test_search_finds_assistants_questions_and_exclusions_by_name(visit, full):
    page, rows = visit(full), list(full.rows("answers"))

    for words, column, value in [
        ('"dogwood app"', "assistant", "dogwood"),
        ("kite.locker", "question", "kite.locker"),
        ("timed_out", "outcome", "timed_out"),
    ]:
        page.locator("#words").fill(words)
        assert listed(page) == sum(row[column] == value for row in rows) > 0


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
        page.locator("details").evaluate_all("all => all.forEach(each => each.open = false)")


def test_every_plot_saves_as_an_svg_that_names_its_study(visit, hostile):
    page = visit(hostile)
    links = page.locator("a.save")

    with page.expect_download() as saving:
        links.first.click()

    addresses = links.evaluate_all("all => all.map(link => link.href)")
    saved = [base64.b64decode(address.partition(",")[2]) for address in addresses]
    assert saving.value.path().read_bytes() == saved[0]
    for picture in map(ElementTree.fromstring, saved):
        assert picture.tag == "{http://www.w3.org/2000/svg}svg"
        assert "odd &amp; [study]" in "".join(picture.itertext())
    assert len(saved) == page.locator("figure").count() + 1 > 6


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
    page = visit(showcase(tmp_path, with_facts=False, places=1))

    titles = page.locator("#summary figcaption b").all_inner_texts()
    assert titles == [*map(TITLES.get, ("searched", "cited", "cited_of_fetched")), "Left out"]
    birch = page.locator("#sources figure", has_text="Birch")
    expect(birch).to_contain_text("not observable")
    expect(birch).not_to_contain_text("retrieved in")
