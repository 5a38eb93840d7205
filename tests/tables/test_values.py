"""Values as people type them, and as spreadsheets store what was typed."""

from datetime import date, datetime, time

import pytest
from support.studies import APP, fact, question, setup_of, write_study
from support.tables import Formatted, facts_in, refusal, save

DAY = date(2026, 12, 1)


def read(folder, kind, column, cell):
    row = {"id": "f", "subject": "Turm", "label": "x", "kind": kind, "source": "Tafel"}
    row |= {"value": "" if column == "published" else "12"} | {column: cell}
    return facts_in(save(folder / "f.xlsx", [list(row), list(row.values())]))[0]


@pytest.mark.parametrize(
    ("kind", "column", "cell", "meant"),
    [
        ("Money", "value", "14,50 €", "14.50 EUR"),
        ("money", "value", Formatted(14.5, '#,##0.00\\ "€"'), "14.50 EUR"),
        ("money", "value", Formatted(14.5, "[$£-809]#,##0.00;[Red]-#,##0.00"), "14.50 GBP"),
        ("money", "value", Formatted(1200, "_-* #,##0\\ [$JPY]_-"), "1200 JPY"),
        ("quantity", "value", Formatted(330, '0" m"'), "330 m"),
        ("number", "value", Formatted(1234, "#,##0"), "1234"),
        ("number", "value", Formatted(3_000_000, '0,,"M"'), "3000000"),
        ("number", "value", 1.234, "1.2340"),
        ("number", "value", 0.1 + 0.2, "0.3"),
        ("text", "value", Formatted(1067, "00000"), "01067"),
        ("date", "value", "1. Dezember 2026", "2026-12-01"),
        ("date", "value", DAY, "2026-12-01"),
        ("date", "value", Formatted(DAY, "mmm-yy"), "2026-12"),
        ("date", "value", 1889, "1889"),
        ("Yes/No", "value", "Yes", "yes"),
        ("yesno", "value", False, "no"),
        ("yesno", "value", "WAHR", "yes"),
        ("phone", "value", 112, "112"),
        ("number", "tolerance", Formatted(0.02, "0%"), "2%"),
        ("number", "published", "Nein", False),
        ("number", "published", "FALSCH", False),
        ("number", "published", 0, False),
        ("number", "checked", "1. Dezember 2026", DAY),
        ("number", "checked", "01.12.2026", DAY),
        ("number", "checked", datetime.combine(DAY, time(9)), DAY),
        ("number", "checked", 46357, DAY),
        ("number", "checked", "01.12.26", DAY),
        ("number", "checked", "03/04/2026", date(2026, 4, 3)),
        ("number", "value", "1.234", "1234"),
        ("number", "tolerance", "1.000", "1000"),
        ("number", "subject_id", "-", None),
        ("number", "subject", "Alter\xa0Turm\nam  Markt", "Alter Turm am Markt"),
        ("text", "accept", "Tokio; Edo\nTōkyō", ("Tokio", "Edo", "Tōkyō")),
        ("text", "accept", "Washington, D.C. |", ("Washington, D.C.",)),
        ("number", "accept", "12,5", ("12.5",)),
        ("number", "cues", "Stufen, steile Treppe", ("Stufen", "steile Treppe")),
    ],
)
def test_a_cell_is_read_as_its_author_meant_it(tmp_path, kind, column, cell, meant):
    assert getattr(read(tmp_path, kind, column, cell), column) == meant


@pytest.mark.parametrize(
    ("kind", "column", "cell", "cause"),
    [
        ("date", "value", "01.12.26", "two ways"),
        ("number", "valid_from", "01.12.26", "two ways"),
        ("number", "checked", "2026-12", "names no day"),
        ("date", "value", "46357", "count of days"),
        ("date", "value", Formatted(DAY, "d-mmm"), "year is hidden"),
        ("text", "value", "nan", "missing value"),
        ("number", "value", "1,23E+11", "may have rounded"),
        ("money", "value", 14.5, "with its currency"),
        ("phone", "value", 49401234567, "turned into a number"),
        ("phone", "value", "401234567", "turned into a number"),
        ("phone", "value", "4,94012E+11", "turned into a number"),
        ("phone", "value", -1234558, "turned into a number"),
        ("text", "value", Formatted(1000001, "000\\-0000"), "in several parts"),
        ("hours", "value", date(2026, 10, 18), "turned this into the date 2026-10-18"),
        ("text", "value", time(10, 30), "turned this into the time"),
        ("text", "value", "Not published", 'put "no" under published'),
        ("text", "accept", "Tokio, Edo", "one value or several"),
        ("number", "subject", "?????", "lost its letters"),
        ("number", "published", "vielleicht", "neither yes nor no"),
    ],
)
def test_a_doubtful_cell_is_refused_with_its_place_and_cause(tmp_path, kind, column, cell, cause):
    said = refusal(read, tmp_path, kind, column, cell)

    assert "has 1 mistake:" in said and "f.xlsx: row 2" in said
    assert f": {column}: " in said and cause in said


def test_a_phone_number_in_toml_needs_its_quotes(tmp_path):
    study = write_study(tmp_path, [APP], [question(0)], [fact(0, kind="phone", value=49401234567)])

    assert "(f0): value: loses its + as a number" in refusal(setup_of, study)
