"""What `init --from` cannot read for certain, or should not publish, is no fact and is named."""

import pytest
from support.studies import command, setup_of, words
from support.tables import save, workbook

from answerprobe.inputs.frames import source_of, table_of
from answerprobe.questions.plan.sheets import entry_of
from answerprobe.values.typed import canonical_value

BRITISH = ("--subject", "Name", "--language", "en-GB")
BENCHMARK = ("--question", "problem", "--answer", "answer")


@pytest.fixture
def init(tmp_path):
    def start(content, *options, file="mine.csv"):
        path = save(tmp_path / file, content)
        said = words(command("init", tmp_path / "s", "--from", path, *options))
        return said, setup_of(tmp_path / "s/s.toml").plan.facts

    return start


def column(heading, cells):
    return [["Name", heading], *([f"S{n}", cell] for n, cell in enumerate(cells))]


def test_an_address_must_look_like_one(init):
    real = ["4 mill lane", "Cedar Rd, Otley", "Am Markt 1", "ul. Długa 5, Kraków", "Market Square"]
    real += ["東京都港区芝公園4-2-8", "서울 중구 세종대로 110", "2020 Broadway, New York"]
    other = ["ask Bob", "Closed in 2020", "moved, no shop", "On the road", "see row 3", "Various"]
    other += ["wie Zeile 3", "nicht ermittelbar", "移転しました", "Moved in 2020, ask Bob"]
    said, facts = init(column("Address", real + other), *BRITISH)

    assert [fact.value for fact in facts] == real
    assert said.count(", Address: ") == len(other)


@pytest.mark.parametrize(
    ("real", "other"),
    [
        (
            ["Ada Reed", "Seeley"],
            ["ditto", '"', "Keine Angabe", "À vérifier", "(see website)", "同上"],
        ),
        (["4 Mill Lane, Leeds", "1 Kiln St, York"], ["ask Bob"]),
        (["2000", "2010"], ["ask Bob"]),
    ],
)
def test_a_placeholder_is_no_text(init, real, other):
    said, facts = init(column("Base", real + other), *BRITISH)

    assert [fact.value for fact in facts] == real
    assert said.count(", Base: ") == len(other)


def test_a_scale_an_unknown_bracket_or_a_private_heading_leaves_its_column_out(init):
    out = ["Employees (thousands)", "Visitors (000s)", "Visitors (m)", "Revenue (£m)", "Sales $bn"]
    out += [
        "Price (pence)",
        "Umsatz in Mio. €",
        "Umsatz TEUR",
        "Staff in thousands",
        "売上（百万円）",
    ]
    out += ["Rooms (dozens)", "Staff (FTE)", "Visitors '000", "Guests (k)", "Credit limit (£)"]
    out += ["Contact mobile", "Account manager", "Portable du gérant", "Handy Inhaber"]
    kept = {"Height (m)": "12 m", "Visitors (2023)": "12", "Fee (£)": "12 GBP", "Kiln(s)": "12"}
    headings = [*out, *kept]
    rows = [["Name", "Turnover (millions)", *headings], ["Kiln", "£12", *["12"] * len(headings)]]
    said, facts = init(rows, *BRITISH)

    assert {fact.label: fact.value for fact in facts} == kept
    assert all(f"{heading} left out, as" in said.partition("These will not")[2] for heading in out)


def test_what_a_workbook_hides_reaches_no_file(init, tmp_path):
    rows = [["Name", "A", "B", "Architect"], ["Kiln", "secret", "secret", "Ada"], ["secret"] * 4]
    book = workbook(Sheet1=rows)
    book["Sheet1"].column_dimensions.group("B", "C", hidden=True)
    book["Sheet1"].row_dimensions[3].hidden = True
    said, facts = init(book, *BRITISH, file="mine.xlsx")

    assert [fact.value for fact in facts] == ["Ada"]
    assert 'hidden in the workbook: column "A", column "B", row 3.' in said
    assert not any("secret" in path.read_text("utf-8") for path in tmp_path.rglob("*.toml"))


def test_a_benchmarks_answer_means_what_its_question_asks(init):
    read = [
        ("How many staff?", "120 (acceptable range: 115 to 125)", "number", "120", "5"),
        (
            "Its mass?",
            "2.5 kg (acceptable range: anything between 2.375 kg and 2.625 kg)",
            "quantity",
            "2.5 kg",
            "0.125",
        ),
        (
            "Which three colours has it?",
            '["blue", "white", "red"]',
            "list",
            "blue; white; red",
            None,
        ),
        ("Who won two prizes?", '["Marie Curie", "Curie"]', "text", "Marie Curie", None),
        ("How long is it?", "5m", "quantity", "5 m", None),
        ("Which gauge of film?", "35mm", "quantity", "35 mm", None),
        ("ISO code of Norway", "NO", "text", "NO", None),
        ("Which band made it?", "Yes", "text", "Yes", None),
        ("Is Acme, which makes kilns, listed?", "NO", "yesno", "no", None),
    ]
    unread = [
        ("How many kilns?", "120 (acceptable range: 119 to 150)"),
        ("Which colours has it?", '["blue", "red"]'),
        ("Name two of its rivers", '["Aire", "Ouse", "Don"]'),
        ("Name the primary colours", '["blue", "red"]'),
        ("What is the domain?", "[0, 1]"),
        ("How much did Acme raise?", "5m"),
    ]
    said, facts = init([["problem", "answer"], *(row[:2] for row in read + unread)], *BENCHMARK)

    assert [(fact.kind, fact.value, fact.tolerance) for fact in facts] == [row[2:] for row in read]
    assert said.count(", answer: ") == len(unread)
    assert "row 4: all of blue; white; red row 5: any one of Marie Curie | Curie" in said


@pytest.mark.parametrize(
    ("language", "typed"),
    {
        "de": "geöffnet, geschlossen",
        "es": "Abierto, Cerrada",
        "fr": "ouvert, fermé",
        "it": "aperto, chiuso",
        "ja": "営業中, 閉店",
        "ko": "영업중, 폐업",
        "nl": "geopend, gesloten",
        "pt": "aberto, fechado",
        "sv": "öppet, stängt",
        "tr": "Açık, Kapalı",
        "zh": "营业中, 关闭",
    }.items(),
)
def test_a_status_is_read_in_each_language_of_the_templates(language, typed):
    read = [canonical_value("status", each, language) for each in typed.split(", ")]

    assert read == ["open", "closed"]


@pytest.mark.parametrize(
    ("language", "typed"), [("de", "werktags 9-17 Uhr"), ("fr", "jours ouvrables 9h-17h")]
)
def test_working_days_may_include_saturday(language, typed):
    with pytest.raises(ValueError, match="Saturday"):
        canonical_value("hours", typed, language)


def test_an_ambiguous_cell_is_no_fact(init):
    said, facts = init(column("Hours", ["Mo-Fr 9:00-5:00", "Mo-Fr 22:00-02:00"]), *BRITISH)

    assert [fact.value for fact in facts] == ["Mo-Fr 22:00-02:00"]
    assert "row 2, Hours: 'Mo-Fr 9:00-5:00' is ambiguous" in said


def test_common_short_forms_are_read(init):
    _, facts = init([["Name", "Founded", "Admission"], ["Kiln", "Est. 1975", "50p"]], *BRITISH)

    assert [fact.value for fact in facts] == ["1975", "0.50 GBP"]
    assert canonical_value("number", "12 Tsd.", "de-DE") == "12000"
    assert canonical_value("hours", "tägl. 11-23 Uhr", "de-DE") == "Mo-Su 11:00-23:00"


def test_a_float_in_a_frames_list_keeps_its_point_in_any_locale():
    frame = source_of({"kind": ["number"], "accept": [[1.234, "1.234"]]}, "facts")
    (row,) = table_of(frame, ["kind", "accept"], []).rows

    read = [canonical_value("number", each, "de-DE") for each in entry_of(row)["accept"]]
    assert read == ["1.2340", "1234"]
