import base64
import gzip
import html
import json
import re
from urllib.parse import parse_qsl

import pytest
from support.provider import chat
from support.studies import (
    APP,
    CREDITS,
    amend,
    assistant,
    command,
    fact,
    question,
    report,
    setup_of,
    table,
    tickets,
    words,
    write_rows,
    write_study,
)
from tomli_w import dumps

from answerprobe import InputError, Study

RIGHT, WRONG = "An adult ticket costs €14.50.", "An adult ticket costs €9."


def tagged(folder, *tags):
    questions = [question(n) | {"tags": own} for n, own in enumerate(tags)]
    return write_study(folder, [APP], questions, list(map(fact, range(len(tags)))))


@pytest.fixture
def study(tmp_path):
    tags = [{"topic": "art", "made_at": 1990}, {"topic": "art"}, {"topic": "<ships>"}, {}]
    study = tagged(tmp_path, *tags)
    command("import", study, write_rows(study, RIGHT, WRONG, WRONG, RIGHT))
    return study


def test_each_tag_breaks_the_figures_down(study):
    by = report(study)["assistants"][0]["by"]["tags"]

    counts = {k: (own["asked"]["hits"], own["asked"]["total"]) for k, own in by["topic"].items()}
    assert counts == {"art": (1, 2), "<ships>": (0, 1)}
    assert list(by["made_at"]) == ["1990"]
    assert [row["tag:topic"] for row in table(study, "answers")] == ["art", "art", "<ships>", None]
    assert re.search(r"by topic\..* art: 50", words(command("report", study)))
    assert "By tag topic" in command("report", study, "--format", "markdown").stdout
    command("export", study, "answers", "-o", study.with_name("answers.xlsx"))
    command("bundle", study, "-o", study.with_name("s.zip"))
    command("verify", study.with_name("s.zip"), "--strict")


def test_a_tags_figure_links_to_its_own_answers(study):
    page = command("report", study, "--format", "html").stdout
    packed = re.search(r"H4sI[\w+/=]+", page)[0]
    exhibits = json.loads(gzip.decompress(base64.b64decode(packed)))["exhibits"]

    link = re.search(r'#evidence\?figure=asked&amp;([^"]*tag%3Atopic=art)"', page)[1]
    wanted = parse_qsl(html.unescape(link))

    picked = [e["title"] for e in exhibits if all(v in e["tags"].get(k, ()) for k, v in wanted)]
    assert picked == [question(0)["text"], question(1)["text"]]


def test_a_table_gives_the_tags_that_toml_gives(tmp_path):
    study = tagged(tmp_path, {"Topic": "Fine  art", "first year": 1990}, {"topic": ""})
    expected = setup_of(study).plan
    head = {"language": "en", "table": "questions.csv"} | CREDITS
    (tmp_path / "questions.toml").write_text(dumps(head))
    (tmp_path / "questions.csv").write_text(
        "id;text;facts;TAG: Topic;tags:First-year;tags\n"
        f"q0;{question(0)['text']};f0;Fine art;1990;a note\nq1;{question(1)['text']};f1;;-;\n"
    )

    assert setup_of(study).plan == expected
    assert [each.tags for _, each in expected.questions()] == [
        {"topic": "Fine art", "first_year": "1990"},
        None,
    ]


@pytest.mark.parametrize(
    ("tags", "message"),
    [
        ({"topic": ["art", "ships"]}, "can have only one value"),
        ({"topic": "art", "Topic": "ships"}, 'names "topic" twice'),
        (["art"], "must be a table of keys and values"),
    ],
)
def test_tags_that_could_be_misread_are_refused(tmp_path, tags, message):
    with pytest.raises(InputError, match=rf"question 1 \(q0\): tags: .*{message}"):
        Study.load(tagged(tmp_path, tags))


def test_amending_a_tag_asks_and_scores_nothing_and_keeps_reviews(tmp_path, provider):
    judge = {k: v for k, v in assistant(provider).items() if k not in ("id", "search")}
    provider.answer = chat('{"claims": []}')
    file = tickets(tmp_path, 2, APP, keys={"scoring": {"judge": judge}})
    command("import", file, write_rows(file, RIGHT, WRONG))
    study = Study.load(file)
    rows = [row | {"verdict": "correct"} for row in study.review().rows]
    study.review(rows[:1], name="a test", by="model")

    for topic in ("art", "ships"):
        amended = amend(file, replace={"questions": [question(0) | {"tags": {"topic": topic}}]})
        assert "to redo for 0 answers" in words(amended)
    command("score", file)

    assert study.review(rows, name="a test", by="model").archived == 1
    assert len(provider.requests) == 2
    assert list(study.findings().assistants["app"].by.tags["topic"]) == ["ships"]
    command("verify", file, "--strict")
