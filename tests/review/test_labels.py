"""Draws, and which labels may correct an assistant's figures."""

import shutil
from collections import Counter

import pytest
from support.archives import forge, payloads
from support.sheets import WHO, drawn, handed_in, saved
from support.studies import (
    APP,
    ROOT,
    amend,
    archive_of,
    command,
    fact,
    question,
    report,
    table,
    tickets,
    words,
    write_rows,
    write_study,
)

from answerprobe.archive import Reader
from answerprobe.questions.findings.labels import Label, checked_samples
from answerprobe.questions.state.study import QuestionState

RIGHT, WRONG = "An adult ticket costs €14.50.", "An adult ticket costs €9."
ANN, BO = (("--name", name, "--by", "person") for name in ("Ann", "Bo"))


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    """`app` has answered 40 of 41 questions, 10 of them wrongly, and `few` has answered 4."""
    study = tickets(tmp_path_factory.mktemp("made"), 41, APP, APP | {"id": "few"})
    few = [{"assistant": "few", "question": f"q{n}", "text": f"Hm. {RIGHT}"} for n in range(4)]
    command("import", study, write_rows(study, *[WRONG] * 10, *[RIGHT] * 30, *few))
    return study


@pytest.fixture
def study(made, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return shutil.copytree(made.parent, tmp_path / "copy") / made.name


@pytest.fixture
def two_facts(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    year = fact(0, id="year", label="opening year", kind="date", value="1889")
    asking = question(0) | {"facts": ["f0", "year"]}
    study = write_study(tmp_path, [APP], [asking], [fact(0), year])
    command("import", study, write_rows(study, RIGHT))
    return study


def checked(study):
    with Reader(archive_of(study)) as archive:
        state = QuestionState(archive).catch_up()
        return checked_samples(state, state.scope)


def agreeing(rows):
    return [row | {"verdict": "incorrect" if WRONG in row["answer"] else "correct"} for row in rows]


def saying(verdict, rows):
    return [row | {"verdict": verdict} for row in rows]


def first_screen(study):
    return words(command("report", study)).split(" Notes ")[0]


def test_a_draw_is_even_over_the_assistants_and_a_larger_one_holds_it(study):
    small, large = (drawn(study, f"{size}.csv", "--size", size) for size in (6, 20))

    assert Counter(row["answer"].startswith("Hm") for row in small) == {True: 3, False: 3}
    assert {row["item"] for row in small} < {row["item"] for row in large}
    assert [(each["size"], each["unlabelled"]) for each in report(study)["draws"]] == [
        (6, 6),
        (20, 20),
    ]


def test_verify_derives_a_draw_again(study):
    drawn(study, "sheet.csv", "--size", 6)
    command("verify", study, "--strict")
    (draw,) = payloads(archive_of(study), "draw")
    other = next(row["id"] for row in table(study, "answers") if row["id"] not in draw["answers"])

    forge(archive_of(study), "draw", draw["answers"][0], other)

    assert "draw.answers[0]" in command("verify", study, status=1).stderr


@pytest.mark.parametrize(
    ("options", "blank", "use"),
    [
        (("--size", 34), 0, "corrects"),
        (("--size", 33), 0, "too_few"),
        (("--size", 34), 5, "incomplete"),
        (("--size", 34, "--seed", "mine"), 0, "other_seed"),
    ],
)
def test_only_a_whole_draw_of_30_under_the_registered_seed_corrects(study, options, blank, use):
    handed_in(study, agreeing(drawn(study, "sheet.csv", *options))[blank:])

    assert ("app" in checked(study)) == (use == "corrects")
    assert report(study)["draws"][0]["use"]["app"] == use
    assert ("another seed" in first_screen(study)) == (use == "other_seed")


@pytest.mark.parametrize("change", ["added", "withdrawn", "amended"])
def test_a_draw_lapses_when_the_answers_change_until_a_new_one_is_filled_up(study, change):
    rows = drawn(study, "sheet.csv", "--size", 34)
    handed_in(study, agreeing(rows))
    number = next(n for n in range(4, 40) if question(n)["text"] in {r["question"] for r in rows})
    if change == "added":
        command("import", study, write_rows(study, {"question": "q40", "text": RIGHT}))
    elif change == "withdrawn":
        amend(study, withdraw={"questions": [f"q{number}"]})
    else:
        amend(study, replace={"facts": [fact(number, value="20 EUR")]})

    assert list(checked(study)) == ["few"]
    assert f"were {change} since, so it needs a new draw" in first_screen(study)

    again = drawn(study, "again.csv", "--size", 34, *WHO)
    assert sum(not row["verdict"] for row in again) <= 1
    handed_in(study, agreeing(again))
    assert len(checked(study)["app"].labels) == 30
    command("verify", study, "--strict")


def test_blanking_the_disagreements_off_the_record_shows(study):
    bundle = study.with_name("bundle.zip")
    command("bundle", study, "-o", bundle)
    rows = agreeing(drawn(bundle, "sheet.csv", "--size", 40))

    handed_in(study, rows[:30])

    findings = report(study)
    (review,), (draw,) = findings["reviews"], findings["draws"]
    assert (review["selection"], review["kappa"]["value"]) == ("part_of_a_draw", 1)
    assert review["worst"]["agreement"] == 0.75 and review["worst"]["kappa"] < 0.6
    assert draw["with_labels"] and draw["reviewers"][0]["labelled"] == 30
    assert "with 10 unlabelled answers it could be as low as 75.0%" in first_screen(study)
    for form in ("text", "markdown", "html"):
        assert "1.00), on a partly labelled draw" in words(
            command("report", study, "--format", form)
        )


def test_a_sheet_cannot_name_answers_that_are_yet_to_come(study):
    rows = agreeing(drawn(study, "sheet.csv", "--size", 2))
    later = [row | {"sample": row["sample"].replace("entry ", "entry 9")} for row in rows]

    assert "later copy" in handed_in(study, later, status=2).stderr


def test_reviewers_count_equally_and_people_count_before_models(study):
    rows = drawn(study, "sheet.csv", "--size", 34)
    handed_in(study, saying("refused", rows))
    assert checked(study)["app"].by == "model"

    handed_in(study, saying("correct", rows), ANN)
    handed_in(study, agreeing(rows), BO)

    found = checked(study)["app"]
    assert [each.name for each in found.reviewers] == ["Ann", "Bo"]
    means = {(*each.right.values(), each.wrong, each.refused) for each in found.labels.values()}
    assert means <= {(1, 0, 0), (0.5, 0.5, 0)} and (0.5, 0.5, 0) in means
    findings, wrong = report(study), sum(row["answer"] == WRONG for row in rows)
    assert findings["between_reviewers"][-1]["agreement"]["hits"] == 34 - wrong
    by_assistant = findings["reviews"][1]["assistants"]
    assert [each["agreement"]["hits"] for each in by_assistant.values()] == [30 - wrong, 4]


def test_reviewers_may_share_a_sheet_out_but_not_add_labels_where_they_like(study):
    rows = drawn(study, "sheet.csv", "--size", 34)
    handed_in(study, saying("correct", rows[:20]), ANN)
    handed_in(study, saying("correct", rows[20:]), BO)
    assert len(checked(study)["app"].reviewers) == 2

    handed_in(study, saying("correct", rows[:20]), BO)

    assert [each.name for each in checked(study)["app"].reviewers] == ["Bo"]


def test_labels_from_elsewhere_correct_only_if_they_cover_every_answer(study):
    named = {"Assistant": "app", "Language": "EN", "Verdict": "Correct"}
    rows = [named | {"Question": f"q{n}"} for n in range(41)]
    handed_in(study, rows[10:40], option="--labels")
    (review,) = report(study)["reviews"]
    assert (review["selection"], review["worst"]["agreement"]) == ("self_chosen", 30 / 44)
    assert not checked(study)

    said = handed_in(study, rows, option="--labels").stderr

    assert "Skipped 1 row" in said and "Archived 10 new" in said
    assert len(checked(study)["app"].labels) == 40


def test_the_table_of_answers_with_a_verdict_column_is_a_file_of_labels(study):
    rows = [row | {"verdict": "correct"} for row in table(study, "answers") if row["text"]]

    handed_in(study, rows, option="--labels")

    assert report(study)["reviews"][0]["selection"] == "every_answer"


def test_bad_labels_name_their_rows_and_record_nothing(two_facts):
    good = {"assistant": "app", "question": "q0", "fact": "f0", "verdict": "correct"}
    changes = [{}, {"fact": ""}, {"question": "q7"}, {"verdict": "refused"}, {"fact": "f9"}]

    said = handed_in(two_facts, [good | c for c in changes], status=2, option="--labels").stderr

    for mistake in ("3: fact: is needed", "4: the plan has no", "5: verdict: contra", "6: fact:"):
        assert f"row {mistake}" in said
    assert not payloads(archive_of(two_facts), "review")


def test_an_answer_is_labelled_once_each_asked_fact_is(two_facts):
    price, year = drawn(two_facts, "sheet.csv")
    assert "adult ticket" in price["fact"] and "opening year" in year["fact"]
    handed_in(two_facts, [price | {"verdict": "correct"}, year])
    assert not checked(two_facts)

    handed_in(two_facts, [price, year | {"verdict": "not attempted", "other_claim": "Yes"}])

    assert [*checked(two_facts)["app"].labels.values()] == [Label({"f0": 1, "year": 0}, 1, 0)]
    assert report(two_facts)["reviews"][0]["confusion"] == {"correct": {"incorrect": 1}}


@pytest.mark.parametrize(
    ("typed", "label"),
    [
        ("6\n", Label({"f0": 0, "year": 0}, 0, 1)),
        ("3 + 2 A made-up phone number.\n6\n5\n", Label({"f0": 1, "year": 0}, 1, 0)),
    ],
)
def test_the_terminal_asks_about_each_fact_unless_the_answer_is_a_refusal(two_facts, typed, label):
    command("review", two_facts, *WHO, input=typed)

    assert [*checked(two_facts)["app"].labels.values()] == [label]


def test_the_terminal_archives_its_draw_at_once_and_asks_no_row_twice(study):
    command("review", study, "--size", 2, *WHO, input="q\n", status=1)
    assert len(payloads(archive_of(study), "draw")) == 1
    command("review", study, "--size", 2, *WHO, input="3\n3\n")

    larger = command("review", study, "--size", 3, *WHO, input="3\n")

    assert "Archived 1 new label" in larger.stderr


def test_a_withheld_answers_labels_are_sealed(two_facts):
    command("review", two_facts, *WHO, input="3\n5\n")
    bundle = two_facts.with_name("bundle.zip")
    command("bundle", two_facts, "-o", bundle, "--withhold", "app", "--reason", "Private.")
    command("verify", bundle)
    shutil.unpack_archive(bundle, "unpacked")
    copy = two_facts.parent / "unpacked/archive.sqlite"

    forge(copy, "withholding", '"opinion":"not_attempted"', '"opinion":"correct"')

    assert "findings.labels" in command("verify", copy, status=1).stderr


def test_a_sheet_of_the_first_release_still_gives_agreement(tmp_path):
    archive = shutil.copy(ROOT / "tests/surface/format-1.sqlite", tmp_path)
    sample = "3 up to entry 57 with seed 584434208f810e018deac65c885eeee6"
    labels = {"r8f16fe30f35": "correct", "r50384683509": "refused", "r8a36ece58c8": "invented"}
    rows = [{"item": item, "verdict": each, "sample": sample} for item, each in labels.items()]

    said = words(command("review", archive, "--read", saved(tmp_path / "old.csv", rows), *WHO))

    assert "3 answers: a whole draw" in said and "2 of 3" in said
