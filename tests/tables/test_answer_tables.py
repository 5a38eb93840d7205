from datetime import UTC, date, datetime, time

import pytest
from support.studies import APP, command, table, tickets, write_rows
from support.tables import Formatted, csv_text, save, study_of

ANSWER = "An adult ticket costs €14.50.\nChildren, go free."
LINKS = ["https://museum.example/a,b", "https://guide.example/"]
AT = datetime(2026, 1, 13, 14, 30, tzinfo=UTC)


def saved(study, name, **cells):
    row = {"assistant": "app", "question": "q0", "language": "en", "collected_at": "2026-01-13"}
    row |= {"text": ANSWER} | cells
    return save(study.with_name(name), [list(row), list(row.values())])


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        (
            "a.xlsx",
            {"collected_at": AT.replace(tzinfo=None), "repeat": 1, "cited": "\n".join(LINKS)},
        ),
        ("a.csv", {"collected_at": "13.01.2026 14:30", "repeat": "1.0", "cited": ", ".join(LINKS)}),
        ("a.csv", {"collected_at": "1/13/2026 2:30:00 PM", "cited": " ".join(LINKS)}),
        (
            "a.TSV",
            {"collected_at": "13 Jan 2026, 15:30 +01:00", "cited": str(LINKS).replace("'", '"')},
        ),
    ],
)
def test_a_table_holds_the_same_answers_as_json_lines(tmp_path, name, cells):
    study = tickets(tmp_path, 1, APP)
    row = {"text": ANSWER, "cited": LINKS, "collected_at": AT.isoformat(), "outcome": "observed"}
    command("import", study, write_rows(study, row))

    said = command("import", study, saved(study, name, outcome="Observed", **cells)).stderr

    assert "Imported 0 rows" in said and "in the archive already" in said


@pytest.mark.parametrize(
    ("column", "cell", "cause"),
    [
        ("collected_at", "03/04/2026 10:00", "two ways"),
        ("collected_at", 46035.6, "count of days"),
        ("collected_at", time(10), "must be written year first"),
        ("collected_at", Formatted(date(2026, 1, 1), "mmm-yy"), "names no day"),
        ("repeat", 1.5, "must be a whole number"),
        ("text", date(1989, 11, 9), "the spreadsheet turned this answer into 1989-11-09"),
        ("text", Formatted(14.5, '0.00 "€"'), "the spreadsheet turned this answer"),
        pytest.param("text", "x" * 32_767, "the spreadsheet has cut it", id="full cell"),
    ],
)
def test_a_cell_that_may_have_changed_stores_nothing(tmp_path, column, cell, cause):
    study = tickets(tmp_path, 1, APP)

    said = command("import", study, saved(study, "a.xlsx", **{column: cell}), status=2).stderr

    assert f"a.xlsx: row 2: {column}: " in said and cause in said
    assert not (tmp_path / "archive").exists()


def test_a_set_from_german_excel_runs_to_a_report_that_names_its_writer_and_check(tmp_path):
    def excel(name, *lines):
        text = csv_text([line.split("|") for line in lines], ";")
        return save(tmp_path / name, text.replace("\n", "\r\n").encode("cp1252"))

    questions = excel(
        "fragen.csv",
        "Fragen für Süddeutschland||",
        "ID|Text|Facts",
        "preis|Was kostet das Knopfmuseum für Erwachsene?|preis",
        "turm|Wie groß ist der Eintrittspreis für den Müllerturm?|turm",
    )
    facts = excel(
        "fakten.csv",
        "ID|Subject|Label|Kind|Value|Published|Source|Checked",
        "preis|Knopfmuseum|Eintritt für Erwachsene|money|14,50 €|WAHR|an der Tür|02.01.2026",
        "turm|Müllerturm|Eintritt|money||FALSCH|für diese Prüfung erfunden|",
        "|||||||",
    )
    answers = excel(
        "antworten.csv",
        "Assistant|Question|Language|Collected at|Text",
        "app|preis|de-DE|03.01.2026 14:30|Für Erwachsene kostet der Eintritt 14,50 €.",
        "app|turm|de-DE|03.01.2026 14:31|Der Eintritt für den Müllerturm beträgt 3 €.",
    )
    credits = {"written": "Schreibmodell", "checked": "Prüfmodell"}
    study = study_of(
        questions, facts, **{k: {"by": "model", "name": v} for k, v in credits.items()}
    )

    command("import", study, answers)

    assert [row["result"] for row in table(study, "answers")] == ["correct", "invented"]
    for format in ("text", "markdown"):
        report = command("report", study, "--format", format).stdout
        assert "Schreibmodell" in report and "Prüfmodell" in report
    command("verify", study)
