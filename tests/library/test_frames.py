"""Rows and data frames give what the same content gives as a file."""

import json
from datetime import UTC, date, datetime

import numpy as np
import pandas as pd
import polars as pl
import pytest
from support import bodies
from support.studies import (
    APP,
    CREDITS,
    ROOT,
    assistant,
    command,
    fact,
    question,
    report,
    setup_of,
    tickets,
    write_rows,
)

from answerprobe import InputError, Study

FORMS = pytest.mark.parametrize(
    "form",
    [
        list,
        pd.DataFrame,
        pl.DataFrame,
        lambda rows: pd.DataFrame(rows).convert_dtypes().set_index(next(iter(rows[0]))),
        lambda rows: pd.DataFrame(rows).to_dict("records"),
        lambda rows: pd.DataFrame(rows).to_dict("list"),
    ],
    ids=["rows", "pandas", "polars", "nullable", "records", "columns"],
)
SHARED = {"assistant": "app", "language": "en", "collected_at": "2026-01-02T10:00:00Z"}
RIGHT, WRONG = "An adult ticket costs €14.50.", "An adult ticket costs €9."
ME = {"name": "a test", "by": "model"}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def built(count=3, **keys):
    questions = {"language": "en", "questions": list(map(question, range(count)))} | CREDITS
    facts = {} if "references" in keys else {"facts": list(map(fact, range(count)))}
    return Study(**{"name": "s", "assistants": [APP], "questionsets": [questions]} | facts | keys)


def answered(*texts, **keys):
    study = built(len(texts), **keys)
    rows = [SHARED | {"question": f"q{n}", "text": text} for n, text in enumerate(texts)]
    study.import_answers(rows, progress=False)
    return study


@FORMS
def test_a_frame_of_answers_is_the_same_import_as_its_file(tmp_path, form):
    at = datetime(2026, 1, 2, 10, tzinfo=UTC)
    rows = [
        {"question": "q0", "text": f" {RIGHT}\n", "cited": ["https://a.example/"], "repeat": 1},
        {"question": "q1", "text": None, "cited": None, "repeat": None, "outcome": "failed"},
        {"question": "q2", "text": WRONG, "cited": [], "repeat": 1},
    ]
    file = tickets(tmp_path, 3, APP)
    Study.load(file).import_answers(form([SHARED | {"collected_at": at} | e for e in rows]))

    again = command("import", file, write_rows(file, *rows))

    assert "Imported 0 rows; 3 were in the archive already" in again.stderr


def test_numpy_values_and_raw_responses_are_read_as_frames_hold_them():
    study, body = built(2), json.loads(bodies.web_search().content)
    frame = pd.DataFrame(
        {
            "Assistant": pd.Categorical(["app", "app"]),
            "question": np.array(["q0", "q1"]),
            "language": "en",
            "Collected at": np.array(["2026-01-02T10:00:00.000000001"] * 2, "datetime64[ns]"),
            "text": [1665.0, np.nan],
            "cited": [np.array(["https://a.example/"]), None],
            "response": [None, body],
            "provider": [pd.NA, "openai"],
            "status": [np.nan, 200],
            "my notes": [pd.NaT, object()],
        }
    )
    study.import_answers(frame)

    pasted, raw = study.answers()
    assert (pasted.text, pasted.cited) == ("1665", ("https://a.example/",))
    assert raw.outcome == "observed" and raw.cited
    assert raw.collected_at == datetime(2026, 1, 2, 10, tzinfo=UTC)


@pytest.mark.parametrize(
    ("cell", "message"),
    [
        ({"collected_at": pd.NaT}, "row 2, at index 8: collected_at: is missing"),
        ({"text": np.nan}, "row 2, at index 8: needs either text"),
        ({"text": 14.5}, "row 2, at index 8: text: was turned into 14.5"),
        ({"repeat": np.inf}, "row 2, at index 8: repeat: holds an infinite number"),
        ({"question": "q9"}, "row 2, at index 8: question: the study has no question"),
        ({"citde": "x"}, 'the column "citde" is unknown; did you mean "cited"'),
    ],
)
def test_a_bad_row_is_named_and_nothing_is_stored(cell, message):
    study, row = built(), SHARED | {"question": "q0", "text": RIGHT}

    with pytest.raises(InputError, match=message):
        study.import_answers(pd.DataFrame([row, row | {"question": "q1"} | cell], index=[7, 8]))

    assert not study.archive.exists()


@pytest.mark.parametrize("given", [[], pd.DataFrame(), {"text": "one row"}, ["text"], 5])
def test_what_is_no_table_is_refused(given):
    with pytest.raises(InputError, match="The table of answers"):
        built().import_answers(given)


@FORMS
def test_tables_give_the_plan_that_entries_give(tmp_path, form):
    facts = [fact(0, checked=date(2026, 1, 2), accept=["15 EUR"]), fact(1, checked=None)]
    questions = [question(0) | {"tag:Topic": "art"}, question(1) | {"tag:Topic": None}]
    entities = [{"id": "kiln", "name": "Kiln Café", "aliases": ["Kiln, the café"]}]
    entries = [question(0) | {"tags": {"topic": "art"}}, question(1)]
    seal = built(
        questionsets={"language": "en", "questions": entries} | CREDITS,
        facts=facts,
        entities=entities,
    ).register()

    tabled = built(
        questionsets={"language": "en", "table": form(questions)} | CREDITS,
        references=form(facts),
        entities=form(entities),
    )

    assert tabled.check().seal == seal


@pytest.mark.parametrize(
    "frame",
    [
        lambda rows: pd.DataFrame(rows).astype({"value": "float32"}),
        lambda rows: pl.DataFrame(rows).cast({"value": pl.Float32}),
    ],
)
def test_a_number_in_a_frame_keeps_its_digits(frame):
    rows = [fact(n, kind="number", value=value) for n, value in enumerate([14.1, 1665.0, 1.234])]

    facts = setup_of(built(references=frame(rows)).save("s.toml")).plan.facts

    assert [float(each.value) for each in facts] == [14.1, 1665, 1.234]


def test_an_empty_cell_is_no_reference():
    with pytest.raises(InputError, match=r"reference 1: row 2, at index 1 \(f1\): value"):
        built(2, references=pd.DataFrame([fact(0), fact(1, value=np.nan)]))


def test_a_saved_study_goes_on_in_the_same_archive(tmp_path, provider):
    (tmp_path / "grade.py").write_text("def grade(case):\n    return None\n")
    pd.DataFrame([fact(0), fact(1)]).to_csv("facts.csv", index=False)
    study = built(
        assistants=[assistant(provider, temperature=1.0)],
        references=[tmp_path / "facts.csv", pl.DataFrame([fact(2, kind="number", value=12)])],
        entities=[{"id": "kiln", "name": "Kiln Café"}],
        rubric=[{"id": "tone", "question": "Is it polite?", "choices": ["yes", "no"]}],
        scoring={"scorers": [{"use": "rules"}, {"use": "python", "function": "grade.py:grade"}]},
    )
    seal = study.run().findings.seal

    moved = Study.load(study.save("one/s.toml")).save("two/deeper/s.toml")

    command("run", moved)  # with nothing to ask, it still reads the answers for mentions
    assert (report(moved)["seal"], len(provider.requests)) == (seal, 3)


def test_shipped_sets_are_named_and_not_copied(tmp_path):
    names = {"questionsets": "shipped:quickstart.en", "references": ["shipped:quickstart"]}
    example = setup_of(built(**names).save("s.toml")).plan

    assert example.questionsets and example.facts
    assert [path.name for path in tmp_path.iterdir()] == ["s.toml"]


def test_save_replaces_nothing_unless_told_to(tmp_path):
    built(2).save("s.toml")
    built(2).save("s.toml")

    with pytest.raises(InputError, match="Nothing was written"):
        built(3).save("s.toml")
    assert len(setup_of(tmp_path / "s.toml").plan.facts) == 2
    assert len(setup_of(built(3).save("s.toml", overwrite=True)).plan.facts) == 3
    with pytest.raises(InputError, match="the study reads"):
        built(references="references/s.toml", facts=[fact(9)]).save("s.toml", overwrite=True)


def test_a_misspelt_key_is_named():
    with pytest.raises(InputError, match='repeat: unknown key; did you mean "repeats"'):
        built(repeat=2)


@pytest.mark.parametrize("form", [pd.DataFrame, pl.DataFrame])
def test_a_drawn_sample_is_blind_and_can_be_filled_in(form):
    study = answered(RIGHT, WRONG)
    rows = study.review().rows

    done = study.review(form([row | {"verdict": "correct"} for row in rows]), **ME)

    assert not {answer.id for answer in study.answers()} & {v for r in rows for v in r.values()}
    assert done.archived == 2
    assert done.agreements == list(study.findings().reviews)
    assert study.findings().assistants["app"].corrected.asked.value == 1


def test_a_sheet_and_labels_from_elsewhere_are_told_apart():
    study = answered(RIGHT, WRONG)
    study.review(draw="sheet.csv")
    pd.read_csv("sheet.csv").assign(verdict="incorrect").to_csv("sheet.csv", index=False)
    labels = pd.DataFrame(study.table("answers")).assign(verdict="correct")

    assert Study.open(study.archive).review("sheet.csv", **ME).archived is None
    assert study.review("sheet.csv", **ME).archived == 2
    assert study.review(labels, name="another test", by="model").between_reviewers
    with pytest.raises(InputError, match="row 1, at index 0: verdict: must be one of"):
        study.review(labels.assign(verdict="fine"), **ME)
    with pytest.raises(InputError, match=r"new \.csv file"):
        study.review(draw="sheet.csv")


def test_a_study_built_in_code_is_adjudicated_amended_and_saved():
    study = answered(WRONG, "Tickets are sold at the door.", RIGHT)
    wrong, vague, _ = (answer.id for answer in study.answers())
    open_rows = pd.DataFrame(study.adjudicate().rows)

    one = study.adjudicate(wrong, verdict="correct", claim=1, reason="A reduced price.", **ME)
    many = study.adjudicate(open_rows.assign(verdict="not_attempted"), reason="No price.", **ME)
    edited = built(contact="corrections@example.org")
    edited.amend(reason="Name a contact.")

    assert (one.results, many.results) == ({wrong: "correct"}, {vague: "not_attempted"})
    file = edited.save("s.toml")
    assert report(file)["assistants"][0]["asked"]["hits"] == 2
    command("check", file)
    command("verify", file, "--strict")


def test_check_says_what_the_command_says(tmp_path, provider):
    file = tickets(tmp_path, 3, assistant(provider, price={"input": 1, "output": 2}))

    checked = Study.load(file).check()

    assert (checked.calls, checked.seal, provider.requests) == (3, None, [])
    assert 0 < checked.dollars[0] < checked.dollars[1]
    assert checked.text.replace(str(file), "") == command("check", file).stdout


def test_the_notebook_goes_from_a_data_frame_to_a_plot(tmp_path, monkeypatch):
    monkeypatch.setenv("MPLBACKEND", "agg")
    cells, names = json.loads((ROOT / "examples/frames.ipynb").read_text("utf-8"))["cells"], {}

    for cell in (each for each in cells if each["cell_type"] == "code"):
        exec("".join(cell["source"]), names)

    assert [bar.get_width() for bar in names["axes"].patches] == [1, 0.5]
    assert report(tmp_path / "frames/frames.toml")["assistants"][0]["asked"]["hits"] == 3
