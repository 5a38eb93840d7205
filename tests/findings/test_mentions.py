import json
import re
import tomllib

import openpyxl
import pytest
from findings.made_up import FAILED, app, build, rows, searching
from support.studies import (
    APP,
    CREDITS,
    ROOT,
    amend,
    amend_from_edits,
    archive_of,
    command,
    edit,
    report,
    setup_of,
    table,
    words,
    write_rows,
    write_study,
)

from answerprobe import Study
from answerprobe.stats import rate

KILN = {"id": "kiln", "name": "Kiln Street Café", "aliases": ["Kiln Café"]}
MILL, DOCK = {"id": "mill", "name": "Mill Bakery"}, {"id": "dock", "name": "Dock Roasters"}
ASKED = ["Best café?", "Quiet café?", "Anywhere like mill bakery?"]
QUESTIONS = [{"id": f"q{n}", "text": text} for n, text in enumerate(ASKED)]
ANSWERS = [
    ["1. **Mill Bakery**\n2. Kiln Cafe, or Kiln Street Café", "Kiln Café, then Mill Bakery."],
    ["Try the Old Mill Bakery.", {"outcome": "truncated", "text": "Dock Roasters is"}],
    [searching("Unlike Mill Bakery, Kiln Café is quiet.", ["https://yell.com/a"]), FAILED],
]


def cafes(folder):
    return build(
        folder,
        rows("a", ANSWERS),
        assistants=[app("a", search=True)],
        questionsets=[{"language": "en", **CREDITS, "questions": QUESTIONS}],
        entities=[KILN, MILL, DOCK],
        sites={"directory": ["yell.com"]},
        repeats=2,
    )


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    return cafes(tmp_path_factory.mktemp("cafes"))


def in_files(folder, **keys):
    path = write_study(folder, [APP], QUESTIONS[:1], **keys)
    command("import", path, write_rows(path, "Dock Roasters, Mill Bakery or Kiln Café."))
    return path


def ranks(path):
    return {row["entity"]: row["rank"] for row in table(path, "mentions")}


def test_each_entity_has_a_rate_a_rank_and_a_share_without_excluded_answers(study):
    found = study.findings().assistants["a"].mentions
    kiln, mill, dock = found.entities

    assert kiln.named == rate([(2, 2), (0, 1), (1, 1)], unit="question", excluded=2)
    assert kiln.share == rate([(2, 4), (1, 1)], unit="question", excluded=2)
    assert kiln.rank.low < kiln.rank.value == 4 / 3 < kiln.rank.high <= 3
    assert (mill.unclear, mill.rank.value, mill.rank.low) == (1, 1.5, None)
    assert (dock.named.value, dock.rank.value, dock.share.value) == (0, None, 0)
    assert (found.answers, found.naming.hits) == (4, 3)


def test_a_name_from_the_question_is_listed_but_in_no_figure(study):
    mill = study.findings().assistants["a"].mentions.entities[1]
    listed = [row for row in study.rows("mentions") if row["question"] == "q2"]

    assert (mill.prompted, mill.named.hits, mill.named.total) == (1, 2, 3)
    assert [(row["entity"], row["rank"], row["unprompted_rank"]) for row in listed] == [
        ("mill", 1, None),
        ("kiln", 2, 1),
    ]


def test_unclear_names_leave_a_range_and_a_wide_one_leaves_no_value(study):
    found = study.findings().assistants["a"].mentions
    kiln, mill, _ = found.entities
    text = " ".join(study.report().split())

    assert (mill.named.value, mill.named_span.low, mill.named_span.high) == (None, 2 / 3, 1)
    assert (mill.share_span.low, mill.share_span.high) == (2 / 5, 3 / 6)
    assert (kiln.share.value, kiln.share_span.low, kiln.share_span.high) == (3 / 5, 3 / 6, 3 / 5)
    assert (found.naming.value, found.naming_span.low, found.naming_span.high) == (None, 3 / 4, 1)
    assert "somewhere from 66.7% to 100%" in text
    assert "unclear names allow 50.0% to 60.0%" in text


def test_the_notes_tell_of_unclear_names_and_of_what_counts_as_one_question(study):
    notes = " ".join(study.findings().notes)

    assert "1 answer with an unclear name" in notes
    assert "with only 3 independent questions" in notes


def test_a_row_has_the_offsets_of_the_first_mention(study):
    texts = {each.id: each.text for each in study.answers()}

    quoted = [texts[row["id"]][row["start"] : row["end"]] for row in study.rows("mentions")]

    assert quoted == study.table("mentions")["quote"]
    assert quoted[:2] == ["Mill Bakery", "Kiln Cafe"]


def test_the_report_says_that_it_rates_no_business(study):
    text = " ".join(study.report().split())

    assert "They do not rate the businesses" in text
    assert "Whom a names (2 excluded)" in text


def test_verify_derives_the_figures_again_also_where_answers_are_withheld(study, tmp_path):
    published, bundle = tmp_path / "report.json", tmp_path / "b.zip"
    data = study.findings().to_dict()
    published.write_text(json.dumps(data))
    study.bundle(bundle, withhold=next(study.answers()).id, reason="It is private.")

    assert "rest on withheld" in words(command("verify", bundle, "--report", published))
    found = Study.open(bundle).findings().assistants["a"].mentions
    assert (found.answers, found.withheld, found.entities[0].named.hits) == (3, 1, 2)

    data["assistants"][0]["mentions"]["entities"][0]["rank"]["value"] = 1.0
    published.write_text(json.dumps(data))
    assert "rank.value" in words(command("verify", study.archive, "--report", published, status=1))


def test_other_names_are_no_damage_where_a_language_file_differs(study, tmp_path, monkeypatch):
    study.bundle(tmp_path / "b.zip")
    monkeypatch.setattr("answerprobe.values.entities.context.Context.is_name", lambda *_: True)
    command("verify", tmp_path / "b.zip", status=1)

    monkeypatch.setattr("answerprobe.lifecycle.method.language_hashes", lambda: {"en.toml": "new"})

    assert "The mentions differ here" in words(command("verify", tmp_path / "b.zip"))


def test_a_study_without_entities_or_sites_registers_neither_key(tmp_path):
    plan = setup_of(write_study(tmp_path, [APP], QUESTIONS, entities=[], sites={})).plan

    assert set(plan.payload()) == {"name", "repeats", "assistants", "questionsets", "facts"}


def test_a_table_gives_the_same_plan_as_entries(tmp_path):
    expected = setup_of(write_study(tmp_path, [APP], QUESTIONS, entities=[KILN, MILL])).plan
    lines = [["ID", "Name", "Aliases"], ["kiln", KILN["name"], "Kiln Café"], [*MILL.values(), ""]]
    (tmp_path / "e.csv").write_text("Cafés\n\n" + "\n".join(map(";".join, lines)), "utf-8")
    book = openpyxl.Workbook()
    for line in lines:
        book.active.append(line)
    book.save(tmp_path / "e.xlsx")

    for name in ("e.csv", "e.xlsx"):
        setup = setup_of(write_study(tmp_path, [APP], QUESTIONS, entities=name))
        assert setup.plan == expected and name in setup.files
    in_code = Study(
        name="s",
        assistants=[APP],
        questionsets=expected.questionsets,
        entities=tmp_path / "e.csv",
        archive=tmp_path / "s.sqlite",
    )
    in_code.import_answers(write_rows(tmp_path / "s.toml", "Kiln Café."), progress=False)
    assert in_code.table("mentions")["entity"] == ["kiln"]


@pytest.mark.parametrize(
    ("entities", "message"),
    [
        ([KILN, KILN], "entity 2 (kiln): id: is already used"),
        ([KILN, MILL | {"aliases": "the KILN cafe"}], 'reads the same as a name of "kiln"'),
        ([{"id": "a", "name": "?!"}], "has no letter or digit"),
        ([MILL | {"alias": "Mill"}], 'did you mean "aliases"'),
        (["Mill Bakery", "Kiln Café"], "entity 1: must be a table of keys"),
        ("e.csv", "e.csv: row 2 (a): aliases: may be one name or several"),
        ("gone.csv", "gone.csv"),
    ],
)
def test_a_bad_entity_is_refused_with_its_place(tmp_path, entities, message):
    (tmp_path / "e.csv").write_text('id,name,aliases\na,Kiln,"Kiln Café, Kiln Bar"\n', "utf-8")
    path = write_study(tmp_path, [APP], QUESTIONS, entities=entities)

    assert message in words(command("check", path, status=2))


def test_entities_and_sites_are_registered_and_change_only_by_amendment(tmp_path):
    path = in_files(tmp_path, entities=[KILN, MILL], sites={"a": ["yell.com"], "b": [".gov"]})
    edit(path, '"Kiln Café"', '"Kiln Bar"')
    edit(path, "yell.com", "yelp.*")
    assert "entity kiln: aliases was" in words(command("score", path, status=None))

    amend_from_edits(path)
    assert ranks(path) == {"mill": 1}
    amend(
        path,
        add={"entities": [DOCK]},
        replace={"entities": [KILN]},
        withdraw={"entities": ["mill"]},
        sites={"c": "x.com"},
        unset="sites.a",
    )

    assert ranks(path) == {"dock": 1, "kiln": 2}
    now, registered = (report(path)[key][0] for key in ("assistants", "as_registered"))
    assert [each["group"] for each in now["sources"]["groups"]] == ["b", "c"]
    assert [each["id"] for each in registered["mentions"]["entities"]] == ["kiln", "mill"]
    assert "Whom app names, as registered" in command("report", path, "--format", "markdown").stdout
    dated = tomllib.loads(max((tmp_path / "amendments/s").iterdir()).read_text("utf-8"))
    assert (dated["withdraw"], dated["unset"]) == ({"entities": ["mill"]}, ["sites.a"])
    clash = amend(path, status=2, add={"entities": [DOCK | {"id": "twin"}]})
    assert "reads the same" in words(clash)
    command("verify", archive_of(path))


def test_the_example_in_the_docs_runs_and_each_column_is_documented(tmp_path):
    page = (ROOT / "docs/reference/sources.md").read_text("utf-8")
    study, questions = re.findall(r"^```toml\n(.*?)^```", page, re.DOTALL | re.MULTILINE)[:2]
    (answers,) = re.findall(r"^```json\n(.*?)^```", page, re.DOTALL | re.MULTILINE)
    for name, text in {"s.toml": study, "questions.toml": questions, "a.jsonl": answers}.items():
        (tmp_path / name).write_text(text, "utf-8")

    command("import", tmp_path / "s.toml", tmp_path / "a.jsonl")

    assert ranks(tmp_path / "s.toml") == {"mill": 1, "kiln": 2}
    (domain,), (mention, _) = (table(tmp_path / "s.toml", n) for n in ("domains", "mentions"))
    assert domain["groups"] == ["directory"]
    shared = table(tmp_path / "s.toml", "answers")[0]
    columns = {re.sub(".*(?=_(low|high|total)$)", "", c) for c in {*domain, *mention} - {*shared}}
    assert columns <= set(re.findall(r"`(\w+)`", page))
