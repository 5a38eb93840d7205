"""The summary says who is more accurate, how sure that is and who checked, and no more."""

import pytest
from findings.made_up import FAILED, RIGHT, VAGUE, WRONG, app, asking, build, rows, ticket, tickets

UNREAD = "It sets you back a tenner, a fiver on top, and you get half a coin in change."


def right(count, of=20):
    return [RIGHT] * count + [WRONG] * (of - count)


def summary(study):
    return " ".join(study.report().partition("\nNotes")[0].split())


@pytest.mark.parametrize(
    ("answers", "said"),
    [
        (
            {"a": [RIGHT] * 6 + [UNREAD] * 2},
            ["How accurate is it? a correctly stated 75.0%", "anywhere from 75.0% to 100%"],
        ),
        (
            {"a": right(6), "b": right(14)},
            [
                "accurate? b is clearly ahead of a.",
                "gap is 40.0 percentage",
                "intervals below overlap",
            ],
        ),
        (
            {"a": [RIGHT] * 5 + [VAGUE] * 15, "b": right(18)},
            ["b is clearly ahead of a.", "a is no lower than b on “correct when it gave a value”"],
        ),
        (
            {"a": right(20), "b": right(10), "c": right(0)},
            ["a is clearly ahead of both others. Among those, b is clearly ahead of c."],
        ),
        (
            {"a": right(20), "b": right(19)} | {name: right(2) for name in "cdefghijkl"},
            ["No assistant is clearly ahead of all", "a and b are each clearly ahead of 10 others"],
        ),
    ],
)
def test_it_says_who_is_ahead_and_explains_what_looks_otherwise(tmp_path, answers, said):
    text = summary(tickets(tmp_path, **answers))

    for words in [*said, "How sure is that?", "Who checked the verdicts? Nobody has checked"]:
        assert words in text


@pytest.mark.parametrize(
    ("answers", "said"),
    [
        ({"a": right(2, 3), "b": right(2, 3)}, "does not show that the two are equal"),
        ({"a": right(3, 3), "b": right(0, 3)}, "cannot rule out chance"),
        ({"a": right(20), "b": [RIGHT] * 8 + [UNREAD] * 12}, "no verdict (12 undecided)"),
        (
            {"a": [RIGHT] * 10 + [FAILED] * 10, "b": [WRONG] * 10 + [RIGHT] * 10},
            "no verdict (10 excluded)",
        ),
        (
            {"a": [RIGHT] * 4 + [FAILED] * 4, "b": right(3, 8)},
            "b 75.0%. That is on the 4 questions that both answered, each counting once. Over all "
            "of their answers, as below, it is 100% and 37.5%.",
        ),
        ({"a": [RIGHT, FAILED], "b": [FAILED, WRONG]}, "no question has a scored answer from two"),
        ({"a": [FAILED], "b": [FAILED]}, "The study cannot say"),
    ],
)
def test_nobody_is_ahead_without_a_clear_comparison(tmp_path, answers, said):
    text = summary(tickets(tmp_path, **answers))

    assert said in text and "ahead" not in text


def test_a_primary_comparison_stands_before_any_exploratory_winner(tmp_path):
    answers = {"a": right(20), "b": right(19), "c": right(2)}
    study = build(
        tmp_path,
        [row for id, own in answers.items() for row in rows(id, own)],
        assistants=[app(id, name=f"App {id.upper()}", model=id) for id in answers],
        questionsets=[asking(20)],
        facts=[ticket(number) for number in range(20)],
        primary=[["a", "b"]],
    )

    assert (
        "accurate? In the primary comparison, there is no clear difference between App A and App "
        "B. In the other comparisons, which are only exploratory, App A and App B are each clearly "
        "ahead of App C."
    ) in summary(study)
    assert "**Who is more accurate?** In the primary" in study.report("markdown")
    assert study.findings().notes[0].startswith("Every assistant: ")


def test_a_rate_on_far_fewer_questions_is_not_ranked_with_the_others(tmp_path):
    text = summary(tickets(tmp_path, a=right(3, 4), b=right(12), c=right(8)))

    assert "b correctly stated 60.0% of the facts asked for, and c 40.0%." in text
    assert "a 75.0%, on only 4 of 20 questions." in text and "Not run: 16 for a." in text


def test_the_accuracy_plot_says_that_it_leaves_out_invented_values(full):
    assert "Invented values are left out, and counted apart." in full.report("html")


def test_notes_name_assistants_as_the_tables_do(full):
    notes = " ".join(full.findings().notes)

    assert "Cedar: " in notes and "Arabic (ar)" in notes and "cedar" not in notes
