import csv
from datetime import UTC, datetime, timedelta

import pytest
from support.provider import RIGHT, error
from support.studies import (
    APP,
    assistant,
    command,
    fact,
    outcomes,
    question,
    report,
    table,
    tickets,
    write_rows,
    write_study,
)

ANSWER = "An adult ticket costs €14.50."


def raw(reply):
    return {"response": reply.body, "provider": "openai", "status": reply.status}


def test_pasted_text_and_raw_responses_are_scored_and_marked_as_imported(tmp_path):
    study = tickets(tmp_path, 4, APP)
    pasted = {"text": ANSWER, "model": "App 5", "cited": ["https://museum.example/tickets"]}
    rows = write_rows(study, pasted, {"outcome": "refused"}, raw(RIGHT), raw(error(500)))

    said = command("import", study, rows).stdout

    first = table(study, "answers")[0]
    assert outcomes(study) == {"observed": 2, "refused": 1, "failed": 1}
    assert (first["result"], first["model"], first["cited"]) == (
        "correct",
        "App 5",
        pasted["cited"],
    )
    assert (first["searched"], first["retrieved"]) == (None, None)
    for name in ("answers", "claims", "sources", "attempts"):
        assert {row["imported"] for row in table(study, name)} == {True}
    assert "4 answers imported" in said and "before the registration" in said
    assert "imported" in command("show", study, first["id"]).stdout
    command("verify", study)


def test_importing_a_file_twice_adds_nothing(tmp_path):
    study = tickets(tmp_path, 2, APP)
    rows = write_rows(study, ANSWER, raw(error(500)))
    command("import", study, rows)
    seal = report(study)["seal"]

    assert "Imported 0 rows" in command("import", study, rows).stderr
    assert report(study)["seal"] == seal


def test_a_settled_slot_takes_no_other_answer_and_a_failed_one_does(tmp_path):
    study = tickets(tmp_path, 2, APP)
    command("import", study, write_rows(study, "It costs €9.", {"outcome": "failed"}))

    refusal = command("import", study, write_rows(study, ANSWER, ANSWER), status=2).stderr
    assert "line 1: repeat 1 of q0 has another answer" in refusal
    assert outcomes(study) == {"observed": 1, "failed": 1}

    command("import", study, write_rows(study, "It costs €9.", ANSWER))
    assert [row["result"] for row in table(study, "answers")] == ["incorrect", "correct"]


def test_rows_without_a_repeat_fill_the_repeats_in_order(tmp_path):
    study = tickets(tmp_path, 1, APP, repeats=3)
    rows = [{"question": "q0", "text": text} for text in (ANSWER, ANSWER, "It costs €9.")]

    command("import", study, write_rows(study, *rows))

    assert [row["result"] for row in table(study, "answers")] == ["correct", "correct", "incorrect"]


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"assistant": "ap"}, 'assistant: the study has no "ap"; did you mean "app"?'),
        ({"assistant": "a"}, 'assistant: takes imports only with access = "manual"'),
        ({"question": "nine"}, 'question: the study has no question with the id "nine"'),
        ({"language": "de"}, "language: must be en"),
        ({"repeat": 2}, "repeat: is above the 1"),
        ({"collected_at": "03/04/2026"}, "collected_at: must be written year first"),
        ({"collected_at": "2999-01-01"}, "collected_at: is in the future"),
        ({"txet": ""}, 'txet: unknown key; did you mean "text"?'),
        ({"text": None}, "needs either text"),
        ({"response": {}}, "a raw response needs all of"),
    ],
)
def test_a_bad_row_names_its_line_and_nothing_is_stored(tmp_path, provider, fields, message):
    study = tickets(tmp_path, 2, APP, assistant(provider))
    rows = write_rows(study, ANSWER, {"text": ANSWER} | fields)

    assert f"rows.jsonl: line 2: {message}" in command("import", study, rows, status=2).stderr
    assert not (tmp_path / "archive").exists()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_gives_the_same_answers(tmp_path, encoding):
    study = tickets(tmp_path, 2, APP)
    rows = write_rows(study, ANSWER, ANSWER)
    command("import", study, rows)
    rows.write_text(rows.read_text().replace("\n", "\n\n"), encoding, newline="\r\n")

    assert "2 were in the archive already" in command("import", study, rows).stderr


def test_a_failed_row_takes_a_repeat_and_only_a_row_too_many_retries_it(tmp_path):
    study = tickets(tmp_path, 1, APP, repeats=3)
    rows = [{"outcome": "timed_out"}, {"text": ANSWER, "repeat": 1}, {"outcome": "failed"}]
    rows = [row | {"question": "q0"} for row in [*rows, {"text": ANSWER}]]

    command("import", study, write_rows(study, *rows[:3]))
    assert [row["outcome"] for row in table(study, "answers")] == [
        "observed",
        "timed_out",
        "failed",
    ]
    command("import", study, write_rows(study, *rows))

    assert [row["outcome"] for row in table(study, "answers")] == ["observed", "observed", "failed"]


def test_a_facts_validity_is_held_against_the_day_as_it_was_written(tmp_path):
    study = write_study(tmp_path, [APP], [question(0)], [fact(0, valid_from="2026-01-02")])
    row = {"text": ANSWER, "collected_at": "2026-01-02T08:00+09:00"}

    command("import", study, write_rows(study, row))

    assert table(study, "answers")[0]["result"] == "correct"
    for name in ("answers", "attempts"):
        assert table(study, name)[0]["collected_at"] == "2026-01-01T23:00:00Z"


def test_a_local_time_ahead_of_utc_needs_its_offset(tmp_path):
    study = tickets(tmp_path, 1, APP)
    local = f"{datetime.now(UTC) + timedelta(hours=1):%Y-%m-%d %H:%M}"

    rows = write_rows(study, {"text": ANSWER, "collected_at": local})
    assert "future. It has no offset" in command("import", study, rows, status=2).stderr

    command("import", study, write_rows(study, {"text": ANSWER, "collected_at": f"{local}+01:00"}))


A, B = "https://p.example/a,b", "https://q.example/it's"


def import_cells(folder, cells, status=0):
    study = tickets(folder, len(cells), APP)
    with (folder / "rows.csv").open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow(["assistant", "question", "language", "collected_at", "text", "cited"])
        for number, cell in enumerate(cells):
            writer.writerow(["app", f"q{number}", "en", "2026-01-02", ANSWER, cell])
    return study, command("import", study, folder / "rows.csv", status=status)


def test_a_cell_that_holds_a_list_is_a_list(tmp_path):
    full = [
        str([A, B]),
        str((A, None, B)),
        str([None, A, B]),
        f"[{A!r}\n {B!r}]",
        f"array([{A!r}, {B!r}], dtype='<U22')",
        f"[np.str_({A!r}), np.str_({B!r})]",
        str([{"title": "So: on...", "url": url} for url in (A, B)]),
        f'["{A}", null, "{B}"]'.replace("/", "\\/"),
        f'c("{A}", "{B}")',
        f"[{A}, {B}]",
        f"[One]({A}), [Two]({B})",
    ]
    empty = ["[]", "nan", "[nan]", "None", "array([], dtype=object)"]

    study, _ = import_cells(tmp_path, full + empty)

    cited = [row["cited"] for row in table(study, "answers")]
    assert cited == [[A, B]] * len(full) + [[]] * len(empty)


def test_a_list_that_has_lost_addresses_is_refused(tmp_path):
    _, result = import_cells(tmp_path, [f"[{A!r} ... {B!r}]", f"[{A!r}, 'https://q.ex"], status=2)

    assert "shortened" in result.stderr and "cut off" in result.stderr


def test_rows_without_a_repeat_give_the_same_slots_however_they_are_split_into_files(tmp_path):
    days = [{"outcome": "failed"}, {"text": "It is €9."}, {"text": "It is €14.50."}]
    rows = [
        each | {"question": "q0", "collected_at": f"2026-01-0{day}"}
        for day, each in enumerate(days, 1)
    ]
    found = []
    for name, files in {"one": [rows], "daily": [[row] for row in rows]}.items():
        study = tickets(tmp_path / name, 1, APP, repeats=3)
        for file in (*files, rows[::-1]):
            command("import", study, write_rows(study, *file))
        found.append([(row["repeat"], row["text"]) for row in table(study, "answers")])

    assert found == [[(1, None), (2, "It is €9."), (3, "It is €14.50.")]] * 2


def test_a_retyped_answer_is_not_taken_for_a_further_repeat(tmp_path):
    study = tickets(tmp_path, 1, APP, repeats=2)
    command("import", study, write_rows(study, "It is €9."))

    said = command("import", study, write_rows(study, "It is €9!"), status=2).stderr

    assert "an answer is never replaced" in said
