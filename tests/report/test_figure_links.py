"""Follow the link of every figure of a page, and count the listed answers again."""

import json
import re
import socket
from collections import defaultdict
from urllib.parse import parse_qs, urlencode

import pytest
from findings.made_up import FAILED, RIGHT, WRONG, tickets
from findings.test_mentions import cafes
from findings.test_rates import negative_counts
from report.rich import rich
from support.studies import command, report, table

from answerprobe.questions.report import evidence
from answerprobe.questions.report.sections import rounds
from answerprobe.rendering.wording import percent

pytestmark = [pytest.mark.browser, pytest.mark.xdist_group("figure links")]

# Columns whose numbers count no answers, or which say in words what a linked cell holds.
UNLINKED = {
    "p (Holm)": "it is of the answers that the difference beside it leads to",
    "Made": "an amendment's date, and how far the whole study had got",
    "Change": "what an amendment did in all rounds; the withdrawn answers have their own table",
    "Seed": "a seed",
    "Labelled": "a sentence on the reviewers of the draw that its row leads to",
    "Verdict": "a sentence on the answer that its row leads to",
    "Decided": "a date and a name",
    "Model as returned": "dates and names; the breakdown by model leads to the answers",
}

_FIGURES = """() => [
  ...document.querySelectorAll('section:not(#evidence) a[href^="#evidence?"]'),
].map((link) => {
  const cell = link.closest("td, th"), spaced = (text) => text.replace(/\\s+/g, " ").trim();
  const own = link.querySelector(".signs") ?? link;
  const words = (own.getAttribute("aria-label") ?? own.textContent);
  return {
    address: link.getAttribute("href"),
    column: cell ? (cell.dataset.label ?? "row") : "plot",
    title: link.closest("[role=group], figure").matches("figure")
      ? link.closest("figure").querySelector("b").textContent
      : link.closest("[role=group]").getAttribute("aria-label"),
    text: spaced(words || link.querySelector("title").textContent),
    note: spaced(cell?.querySelector("small")?.textContent ?? ""),
  };
})"""
_LISTS = """(addresses) => JSON.stringify(addresses.map((address) => {
  history.replaceState(null, "", address);
  dispatchEvent(new Event("hashchange"));
  for (const more = document.getElementById("more"); !more.hidden; ) more.click();
  const { dataset, textContent } = document.getElementById("count");
  const cards = [...document.querySelectorAll("#exhibits article")].map((card) => {
    const tally = card.querySelector(".tally");
    return {
      id: card.dataset.id,
      question: card.querySelector("h3").textContent,
      status: card.querySelector(".about > :first-child").textContent,
      hits: Number(tally?.dataset.hits),
      total: Number(tally?.dataset.total),
      marked: Boolean(tally?.matches(".hit")),
    };
  });
  return { hits: Number(dataset.hits), total: Number(dataset.total), words: textContent, cards };
}))"""


class Reader:
    def __init__(self, browser, study, *options):
        path = study.with_name("report.html")
        command("report", study, "-o", path, *options)
        self.page = browser.new_page(offline=True)
        self.page.goto(path.as_uri())
        self.page.wait_for_function("() => document.getElementById('count').textContent")
        self.figures, self._lists = self.page.evaluate(_FIGURES), {}
        self.page.add_style_tag(content="body { display: none }")  # spares a layout for every link

    def follow(self, *addresses):
        new = list(set(addresses) - self._lists.keys())
        if new:  # as JSON, since Playwright's own encoding takes longer than the page does
            self._lists |= zip(new, json.loads(self.page.evaluate(_LISTS, new)), strict=True)
        return self._lists[addresses[0]]

    def narrowed(self, address, **tags):
        picked = parse_qs(address.partition("?")[2]) | tags
        return self.follow(f"#evidence?{urlencode(picked, doseq=True)}")

    def miscounts(self):
        self.follow(*(each["address"] for each in self.figures))
        for each in self.figures:
            found = self.follow(each["address"])
            printed, counted = recount(self, each, found)
            if printed != counted or not adds_up(found):
                yield each, printed, counted, found["words"]


def adds_up(found):
    """The list's own count is that of its cards, and the cards with hits are marked."""
    cards = found["cards"]
    if found["total"] is None:  # one answer's own link has no figure
        return len(cards) == 1
    sums = [sum(card[name] for card in cards) for name in ("hits", "total")]
    return sums == pytest.approx([found["hits"], found["total"]], abs=1e-5) and all(
        card["marked"] == (card["hits"] > 0) for card in cards
    )


def numbers(pattern, text):
    found = re.search(pattern, text)
    return found and tuple(int(each) for each in found.groups())


def recount(reader, figure, found):
    """Return what a figure prints, and the same as counted in the list that it leads to."""
    text, note, column, title = (figure[name] for name in ("text", "note", "column", "title"))
    hits, total, cards = found["hits"], found["total"], found["cards"]
    words, address = f"{text} {note}", figure["address"]
    if "?id=" in address:
        return [text], [card["id"] for card in cards]
    if "paired" in address:
        return recount_comparison(reader, figure, found)
    if title.endswith("corrected") or column.endswith("corrected"):
        whole = reader.narrowed(address, figure="reviewed")  # an estimate, from those reviewed
        printed = numbers(r"(\d+) of (\d+) reviewed", text) or (whole["hits"], whole["total"])
        return printed, (len(cards), whole["total"])
    if "question=" in address:
        if column == "row":
            return {text}, {card["question"] for card in cards}
        statuses = [card["status"].lstrip("✓✗!?–○· ") for card in cards]
        return set(text.split(", ")), {f"{statuses.count(each)} {each}" for each in statuses}
    if column == "plot" and re.search("figure=(planned|claims)", address):
        label, name = text.rsplit(": ", 1)  # of a segment, whose count stands in its line
        drawn = reader.page.locator("figure", has_text=title).first.text_content()
        line = " ".join(drawn.split()).split(label, 1)[1]
        return numbers(rf"(\d+) {name}", line), (total,)
    if column == "plot" and "domain" in address:
        verb = "cited" if "citing" in address else "retrieved"
        return numbers(rf"{verb} in (\d+)", text), (hits,)
    if span := re.match(r"(?:.*: )?(?:somewhere from )?(\S+%) to \S+%(?:$|; \d+ undec)", text):
        return span[1], percent(hits / total)
    if printed := numbers(r"(\d+) of (\d+)", words):
        return printed, (hits, total)
    if printed := numbers(r"(\d+) pages? in (\d+) answer", note):
        return printed, (total, len(cards))
    if column == "Pairs of answers":
        return int(text) * 2, len(cards)
    if column == "Kappa":
        return True, any(e["address"] == address and " of " in e["note"] for e in reader.figures)
    if text.isdigit():
        return (int(text), int(text)), (hits, total)
    if text.endswith("%"):
        return text, percent(hits / total)
    return numbers(r"(\d+) answer", words), (len(cards),)


def recount_comparison(reader, figure, found):
    address, column, text = figure["address"], figure["column"], figure["text"]
    name, *sides = parse_qs(address.partition("?")[2])["figure"][0].split("~")
    tag = "language" if "languages" in name else "assistant"
    first, second = (reader.narrowed(address, **{tag: side}) for side in sides)
    questions = [len({card["question"] for card in each["cards"]}) for each in (first, second)]
    # A question is in its side's total unless that side refused it in prose.
    totals = [
        pytest.approx(each["total"] + refused_share(each["cards"]), abs=1e-5)
        for each in (first, second)
    ]
    words, counted = f"{text} {figure['note']}", [*totals, *questions]
    if column == "Paired":
        return [*numbers(r"(\d+) question", text)] * 4, counted
    if "corrected" in name and "as scored" not in words:
        return [questions[0]] * 4, counted  # an estimate, which no list can give again
    if column in ("First", "Second"):
        return text, percent(found["hits"] / found["total"])
    gap = re.search(r"(\S+) as scored", words) or re.search(r"(\S+) points", words)
    points = 100 * (first["hits"] - second["hits"]) / first["total"]
    return float(gap[1].replace("−", "-")), pytest.approx(points, abs=0.051)


def refused_share(cards):
    repeats = defaultdict(list)
    for card in cards:
        repeats[card["question"]].append("refused" in card["status"])
    return sum(sum(own) / len(own) for own in repeats.values())


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    real = socket.getaddrinfo

    def loopback_alone(host, *others, **options):
        if host != "127.0.0.1":
            raise socket.gaierror(socket.EAI_NONAME, "Name or service not known")
        return real(host, *others, **options)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(socket, "getaddrinfo", loopback_alone)
        return rich(tmp_path_factory.mktemp("rich"))


@pytest.fixture(scope="module")
def reader(browser, study):
    return Reader(browser, study)


def test_every_figure_leads_to_a_list_that_counts_the_same(reader):
    assert list(reader.miscounts()) == []

    kinds = {re.split("[~&]", each["address"].partition("=")[2])[0] for each in reader.figures}
    assert kinds >= {
        "asked", "accuracy_span", "paired_corrected", "before.paired_languages", "claims",
        "repeatability", "registered.asked", "before.paired", "round1.asked", "withdrawn",
        "replaced", "adjudicated", "disputed", "corrected_asked", "agreement_at_worst",
        "mutual_at_worst", "choice", "share", "overlap", "own_site", "dead", "supported", "causes",
        "origins", "named", "registered.named", "prompted",
    }  # fmt: skip


def test_a_search_finds_reviewers_adjudications_tags_and_undecided_facts(reader, study):
    def found(words):
        cards = reader.follow(f"#evidence?{urlencode({'search': words})}")["cards"]
        return {card["id"] for card in cards}

    rows = [row for row in table(study, "answers") if row["round"] == 2]
    labelled = {row["id"] for row in table(study, "labels") if row["reviewer"].startswith("Bo")}

    assert found('"Bo ~ 100%"') == labelled != set()
    assert len(found('"adjudicated by Ada" "near enough"')) == 1
    assert found("small~ish") == {r["id"] for r in rows if r["question"] in ("q1", "q3")}
    assert found("undecided") == {row["id"] for row in rows if row["undecided"]} != set()


def test_no_count_in_the_findings_is_negative(study):
    assert list(negative_counts(report(study))) == []


def test_every_count_in_a_table_has_a_link(reader):
    bare = reader.page.locator("main td:not(:has(a))").evaluate_all(
        "cells => cells.map((cell) => [cell.dataset.label, cell.textContent.trim()])"
    )

    counts = [(column, text) for column, text in bare if re.search("[1-9]", text)]
    counts = [each for each in counts if not each[1].startswith("no figure")]
    assert [each for each in counts if each[0] not in UNLINKED] == []


def test_a_comparison_lists_its_paired_answers_and_no_others(reader, study):
    rows = [row for row in table(study, "answers") if row["round"] == 2 and row["result"]]
    asked = defaultdict(set)
    for row in rows:
        asked[row["language"], row["question"]].add(row["assistant"])
    own = [row for row in rows if row["assistant"] in ("alder", "cedar")]
    paired = {
        row["id"] for row in own if asked[row["language"], row["question"]] >= {"alder", "cedar"}
    }

    (link,) = (
        each["address"]
        for each in reader.figures
        if each["column"] == "Difference" and "~alder~cedar" in each["address"]
    )

    assert {card["id"] for card in reader.follow(link)["cards"]} == paired
    assert len(paired) < len(own)


def test_withdrawn_answers_can_be_read_and_are_in_no_figure_as_amended(reader):
    withdrawn = reader.follow("#evidence?figure=withdrawn")["cards"]
    ids = {card["id"] for card in withdrawn}

    assert ids and all("withdrawn" in card["status"] for card in withdrawn)
    assert all("a locker cost at Museum 4" in card["question"] for card in withdrawn)
    earlier = re.compile(r"=(registered\.|before\.|withdrawn)")
    amended = [each["address"] for each in reader.figures if not earlier.search(each["address"])]
    reader.follow(*amended)
    assert not [e for e in amended if ids & {card["id"] for card in reader.follow(e)["cards"]}]


def test_a_comparison_counts_each_paired_question_once(browser, tmp_path):
    first = [[RIGHT, RIGHT], [WRONG, FAILED], [RIGHT, WRONG], [FAILED, FAILED]]
    study = tickets(tmp_path, repeats=2, alder=first, birch=[WRONG, RIGHT, FAILED, RIGHT])
    reader = Reader(browser, study.archive)

    (difference,) = (each for each in reader.figures if each["column"] == "Difference")
    found = reader.follow(difference["address"])

    assert "alder: 1 of 2 questions right, in 2 of 3 answers" in found["words"]
    assert "birch: 1 of 2 questions right, in 1 of 2 answers" in found["words"]
    assert list(reader.miscounts()) == []


def test_the_figures_of_a_study_of_names_lead_to_lists_that_count_the_same(browser, tmp_path):
    reader = Reader(browser, cafes(tmp_path).archive)

    (unclear,) = (each for each in reader.figures if each["column"] == "Unclear")
    assert list(reader.miscounts()) == []
    reader.page.evaluate(_LISTS, [unclear["address"]])

    card = reader.page.locator("article")
    assert "Try the Old Mill Bakery" in card.text_content()
    assert card.locator("mark").get_attribute("title") == "unclear name"


def test_a_list_from_a_sample_never_poses_as_the_whole_count(browser, tmp_path, monkeypatch):
    monkeypatch.setattr(evidence, "MOST_ANSWERS", 6)
    reader = Reader(browser, tickets(tmp_path, a=[RIGHT, WRONG] * 5).archive)

    reader.follow(*(each["address"] for each in reader.figures))
    lists = [reader.follow(each["address"]) for each in reader.figures]

    assert lists and all("sample of 6 of 10 answers" in each["words"] for each in lists)


def test_rounds_that_a_page_has_no_room_for_say_how_to_get_their_answers(study, monkeypatch):
    monkeypatch.setattr(rounds, "MOST_ANSWERS", 6)

    assert "--round and its number" in " ".join(command("report", study).stdout.split())
