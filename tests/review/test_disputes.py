import pytest
from support.archives import payloads
from support.sheets import WHO, rows_in, saved
from support.studies import (
    APP,
    amend,
    archive_of,
    command,
    fact,
    question,
    report,
    table,
    write_rows,
    write_study,
)

UNREAD = "It is half a crown and a song."
GRADE = 'def grade(case):\n    return "correct" if "€9" in case.answer else None\n'


@pytest.fixture
def study(tmp_path):
    """Its answers are undecided on two facts, disputed, and plainly right."""
    (tmp_path / "grade.py").write_text(GRADE, "utf-8")
    facts, questions = list(map(fact, range(3))), list(map(question, range(3)))
    facts.append(fact(0, id="year", label="opening year", kind="date", value="1889"))
    questions[0]["facts"].append("year")
    scorers = [{"use": "rules"}, {"use": "python", "function": "grade.py:grade"}]
    study = write_study(tmp_path, [APP], questions, facts, scoring={"scorers": scorers})
    command("import", study, write_rows(study, UNREAD, "Adults pay €9.", "Adults pay €14.50."))
    return study


@pytest.fixture
def rows(study):
    command("adjudicate", study, "--sheet", study.with_name("open.csv"))
    by_fact = {row["fact"]: row for row in rows_in(study.with_name("open.csv"))}
    verdicts = {"f0": "Correct", "year": "not attempted", "f1": "incorrect"}
    assert by_fact.keys() == verdicts.keys()
    return [by_fact[name] | {"verdict": verdict} for name, verdict in verdicts.items()]


def read(study, rows, status=0):
    sheet = saved(study.with_name("filled.csv"), rows)
    return command("adjudicate", study, "--read", sheet, *WHO, "--reason", "Seen.", status=status)


def test_a_sheet_decides_the_disputed_and_the_undecided_and_may_be_read_twice(study, rows):
    assert [row["was"] for row in rows] == ["unverifiable", "unverifiable", "correct"]
    assert rows[2]["why"] == "disputed (rules: incorrect, python: correct)"
    rows[0]["quote"] = "half a crown"

    assert "Archived 3" in read(study, rows).stdout
    assert "Archived 0" in read(study, rows).stdout

    results = [(row["result"], row["undecided"]) for row in table(study, "answers")]
    assert results == [("correct", []), ("incorrect", []), ("correct", [])]
    changes = [(each["was"], each["verdict"]) for each in report(study)["adjudications"]]
    assert changes[1:] == [("unverifiable", "not_attempted"), ("correct", "incorrect")]
    command("verify", study)
    again = command("adjudicate", study, "--sheet", study.with_name("again.csv"), status=2)
    assert "No answer is disputed or undecided" in again.stderr


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"verdict": "invented"}, "can only be correct or incorrect"),
        ({"verdict": "fine"}, "verdict: must be one of"),
        ({"verdict": "refused"}, "Another row decides"),
        ({"fact": "f0"}, "Another row decides"),
        ({"scored": "?"}, "scored: must be a whole number"),
        ({"answer_id": "x0"}, "answer_id: no answer"),
    ],
)
def test_one_bad_row_stops_the_whole_sheet(study, rows, change, message):
    rows[1] |= change

    said = read(study, rows, status=2).stderr

    assert "row 3: " in said and message in said
    assert not payloads(archive_of(study), "adjudication")


def test_a_sheet_is_refused_once_its_verdicts_are_outdated(study, rows):
    amend(study, replace={"facts": [fact(1, value="9 EUR")]})

    assert "row 4: The answer was scored again" in read(study, rows, status=2).stderr


def test_a_decision_on_a_fact_outlives_a_change_of_scorers(study, rows):
    read(study, rows)

    amend(study, scorers=[{"use": "rules"}])

    assert [row["result"] for row in table(study, "answers")] == ["correct", "incorrect", "correct"]
    command("verify", study)
