"""A saved picture leaves its page, so it must say by itself all that a reader needs."""

import base64
import re
from xml.etree import ElementTree

from report.small_page import small_page

from answerprobe.questions.report.sections import questions
from answerprobe.rendering.document import Cell, Line, Plot, Plots, Series, Table, Trend

NAMES = [
    "Northwind Enterprise Assistant Professional (search on) Extended European Edition",
    "Northwind Enterprise Assistant Professional (search off) Extended European Edition",
    "東京都立総合人工知能アシスタント・プロフェッショナル版（検索あり）拡張エディション",
    "المساعد الذكي للمؤسسات الإصدار الاحترافي (GPT-5 مع البحث) النسخة الموسعة",
    "W" * 60,
]


def saved(folder, blocks):
    """Return the lines of text in each picture that a page offers."""
    page = small_page(folder / "page.html", [], blocks, ["A draft"]).read_text(encoding="utf-8")
    pictures = map(base64.b64decode, re.findall(r'"data:image/svg\+xml;base64,([^"]+)"', page))
    return [
        [text.text for text in ElementTree.fromstring(each).iterfind(".//{*}text")]
        for each in pictures
    ]


def squeezed(text):
    return re.sub(r"[\s\u2066-\u2069]", "", text)


def test_a_picture_holds_whole_names_its_caption_its_study_and_its_warnings(tmp_path):
    lines = [Line(label=name, value="50.0%", interval=(0.2, 0.5, 0.7)) for name in NAMES]
    series = [Series(name, "good", [(0.2, 0.5, 0.7)]) for name in NAMES]
    row = [Cell("Why?"), *[Cell("1 right", signs=[("good", "✓")])] * len(NAMES)]
    blocks = [
        Plots(
            [Plot("A title", "A caption.", lines), Trend("A title", "A caption.", ["1"], series)]
        ),
        Table("A title", ["Question", *NAMES], [row], key="✓ right", caption="A caption."),
    ]

    plot, trend, grid = saved(tmp_path, blocks)

    for picture in (plot, trend, grid):
        for words in (*NAMES, "A title", "A caption.", "A small study", "1 May 2026", "A draft"):
            assert squeezed(words) in squeezed("".join(picture))
        assert max(len(line) for line in picture if "WW" in line) < 25  # as many as fit
        assert all(line[0] == "\u2067" for line in picture if re.search("[ا-ي]|GPT", line))
    assert "✓ right" in " ".join(grid) and "the interval" in " ".join(plot)


def test_a_saved_grid_says_which_questions_it_leaves_out(tmp_path, full):
    (section,) = questions.sections(full.findings())

    (grid,) = saved(tmp_path, section.blocks)

    assert "Only the worst 15 of 36 questions are shown" in " ".join(grid)
    assert len({line for line in grid if re.fullmatch(r"\w+\.\w+, \w\w", line)}) == 15
