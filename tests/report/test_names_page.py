import pytest
from findings.test_mentions import cafes
from playwright.sync_api import expect
from support.studies import command

pytestmark = [pytest.mark.browser, pytest.mark.xdist_group("report page")]


def test_each_figure_about_names_and_domains_leads_to_its_answers(browser, tmp_path):
    command("report", cafes(tmp_path).archive, "-o", tmp_path / "report.html")
    page = browser.new_page(offline=True)
    page.goto((tmp_path / "report.html").as_uri())

    for name, column, count in [
        ("Mill Bakery", "Named in", "2 of 3 answers"),
        ("Kiln Street Café", "Mean rank", "3 answers"),
        ("Kiln Street Café", "Share of mentions", "3 of 5 mentions"),
        ("Mill Bakery", "In the question", "1 answer"),
        ("directory", "Share of cited pages", "1 of 1 cited page"),
        ("Mill Bakery", "Unclear", "1 answer"),
    ]:
        row = page.locator("tr", has_text=name).filter(has=page.locator(f'[data-label="{column}"]'))
        row.locator(f'[data-label="{column}"] a').click()
        expect(page.locator("#count")).to_contain_text(count)

    expect(page.locator("article")).to_contain_text("Try the Old Mill Bakery")
    expect(page.locator("article mark")).to_have_attribute("title", "unclear name")
