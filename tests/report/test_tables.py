import csv
import io
import re
from datetime import datetime

import openpyxl
import pandas as pd
import polars as pl
import pytest
from findings.made_up import FAILED, RIGHT, hiding, searching, tickets
from openpyxl.utils.escape import unescape
from support.studies import ROOT, command, table

TABLES = ["answers", "claims", "sources", "attempts"]


def exported(study, name, form):
    return command("export", study.archive, name, "--format", form).stdout_bytes


def csv_rows(study, name, **dialect):
    return list(
        csv.reader(io.StringIO(exported(study, name, "csv").decode("utf-8-sig")), **dialect)
    )


def sheet(study, name):
    return openpyxl.load_workbook(io.BytesIO(exported(study, name, "xlsx"))).active


@pytest.mark.parametrize("name", TABLES)
def test_every_format_and_a_script_get_the_same_rows(full, name):
    rows = list(full.rows(name))

    assert table(full.archive, name) == rows
    for head, *cells in (csv_rows(full, name), sheet(full, name).values):
        assert list(head) == list(rows[0])
        assert [each[0] for each in cells] == [row["id"] for row in rows]


@pytest.mark.parametrize("name", TABLES)
def test_every_column_is_documented(full, name):
    manual = (ROOT / "docs/reference/reports.md").read_text("utf-8")
    parts = re.split(r"^### (.+)$", manual, flags=re.MULTILINE)
    sections = dict(zip(parts[1::2], parts[2::2], strict=True))

    documented = set(re.findall(r"`(\w+)`", sections[name] + sections["Shared columns"]))

    assert set(next(full.rows(name))) - documented == set()


@pytest.mark.parametrize("name", TABLES)
def test_no_cell_becomes_a_formula(hostile, name):
    for delimiter in ",;":
        cells = [cell for row in csv_rows(hostile, name, delimiter=delimiter) for cell in row]
        assert [cell for cell in cells if cell.lstrip().startswith(("=", "+", "@"))] == []
    assert not any(cell.startswith("-") for row in csv_rows(hostile, name) for cell in row)
    assert "f" not in {cell.data_type for row in sheet(hostile, name) for cell in row}


def test_a_workbook_keeps_text_as_it_is_and_gives_other_values_their_type(hostile):
    head, first, second = sheet(hostile, "answers").values

    row = dict(zip(head, first, strict=True))

    assert unescape(row["text"]).startswith("=1+1 </script>")
    assert "\uffff _x0041_" in unescape(row["text"])
    assert second[head.index("text")] == "- a list\n=2+2;=3+3"
    assert (row["repeat"], row["search"]) == (1, True)
    assert row["collected_at"] == datetime.fromisoformat("2026-01-02T10:00")


def test_a_csv_file_tells_excel_its_encoding(full):
    assert exported(full, "answers", "csv").startswith("\ufeffid,".encode())
    assert any("大人の入館料" in cell for row in csv_rows(full, "answers") for cell in row)


def test_a_text_too_long_for_a_cell_is_cut_and_says_so(tmp_path):
    head, row = sheet(tickets(tmp_path, a=["😀 " * 12_000]), "answers").values

    text = row[head.index("text")]

    assert len(text.encode("utf-16-le")) <= 2 * 32_767
    assert text.endswith("[cut to fit the cell]")


def test_a_sheet_tells_hidden_fetches_from_none(tmp_path):
    study = tickets(
        tmp_path, search=True, a=[hiding(RIGHT, ["a.example"]), searching(RIGHT), FAILED]
    )

    head, *rows = csv_rows(study, "answers")

    assert [row[head.index("retrieved")] for row in rows] == ["not observable", "", ""]
    assert [row["retrieved"] for row in study.rows("answers")] == [None, [], None]
    head, domain = csv_rows(study, "domains")
    assert domain[head.index("retrieved")] == "not observable"


def test_an_empty_table_still_has_its_header(tmp_path):
    study = tickets(tmp_path, a=[FAILED])

    (in_csv,), (in_sheet,) = csv_rows(study, "claims"), sheet(study, "claims").values

    assert in_csv == list(in_sheet)
    assert "verdict" in in_csv


def test_a_workbook_never_replaces_an_archive(tmp_path):
    study = tickets(tmp_path, a=[RIGHT])

    command("export", study.archive, "answers", "--format", "xlsx", "-o", study.archive, status=2)
    command("export", study.archive, "answers", "-o", tmp_path / "answers.xlsx")

    assert study.verify().entries
    assert openpyxl.load_workbook(tmp_path / "answers.xlsx").sheetnames == ["answers"]


@pytest.mark.parametrize("name", TABLES)
def test_pandas_and_polars_take_a_table_directly(full, name):
    columns = full.table(name)

    assert pl.DataFrame(columns).to_dicts() == list(full.rows(name))
    assert pd.DataFrame(columns).shape == pl.DataFrame(columns).shape


def test_the_leading_rates_can_be_added_up_again_from_the_tables(full):
    answers, claims = (pd.DataFrame(full.table(name)) for name in ("answers", "claims"))

    for each in full.findings().assistants.values():
        own = answers[answers.assistant == each.id]
        verdicts = claims[claims.assistant == each.id].verdict.value_counts()
        assert own.stated_rightly.str.len().sum() == each.asked.hits
        assert own.asked.str.len().sum() == each.asked.total
        assert verdicts["correct"] + verdicts.get("incorrect", 0) == each.accuracy.total
        assert (own.unpublished.str.len() > 0).sum() == each.invented.total
