import pytest
from findings.made_up import FAILED, RIGHT, WRONG, app, asking, build, rows, ticket, tickets
from statsmodels.stats.multitest import multipletests


def test_only_questions_that_both_sides_answered_are_compared(tmp_path):
    # Unpaired, "lucky" would lead by 50 points, because all of its hard questions failed.
    study = tickets(tmp_path, lucky=[RIGHT] * 12 + [FAILED] * 12, full=[RIGHT] * 12 + [WRONG] * 12)

    (found,) = study.findings().comparisons

    assert (found.difference.pairs, found.difference.value, found.clear) == (12, 0, False)


def test_a_question_counts_once_however_many_repeats_survive(tmp_path):
    a, b = [[RIGHT] * 3, [WRONG, FAILED, FAILED]], [[RIGHT, WRONG, WRONG], [WRONG] * 3]

    (found,) = tickets(tmp_path, repeats=3, a=a, b=b).findings().comparisons

    assert found.difference.first == 0.5
    assert found.difference.value == pytest.approx(1 / 3, abs=1e-6)


def test_a_difference_is_clear_only_after_correcting_for_all_comparisons(tmp_path):
    right = {"a": 30, "b": 24, "c": 6}
    study = tickets(tmp_path, **{k: [RIGHT] * n + [WRONG] * (30 - n) for k, n in right.items()})
    (tmp_path / "four").mkdir()
    alike = {name: [RIGHT] * 30 for name in "ac"}
    crowded = tickets(tmp_path / "four", **alike, b=[RIGHT] * 24 + [WRONG] * 6).findings()

    found = study.findings().comparisons

    wanted = multipletests([each.difference.p for each in found], method="holm")[1]
    assert [each.p_holm for each in found] == pytest.approx(wanted)
    assert all(each.clear for each in found)
    assert min(each.difference.p for each in crowded.comparisons) < 0.05
    assert not any(each.clear for each in crowded.comparisons)


def test_search_on_comes_first_and_is_paired_only_with_its_own_twin(tmp_path):
    assistants = [app("off"), app("on", search=True), app("other", search=True, effort="high")]
    answers = [*rows("off", [WRONG] * 2), *rows("on", [RIGHT] * 2), *rows("other", [RIGHT] * 2)]
    study = build(
        tmp_path,
        answers,
        assistants=assistants,
        questionsets=[asking(2)],
        facts=[ticket(0), ticket(1)],
    )

    (found,) = (each for each in study.findings().comparisons if each.kind == "search")

    assert (found.first.assistant, found.second.assistant) == ("on", "off")
    assert found.difference.value == 1


def test_languages_are_paired_by_question_id_where_the_rules_cover_both(tmp_path):
    answers = [
        *rows("a", [RIGHT, RIGHT, RIGHT]),
        *rows("a", [RIGHT, WRONG], language="en-GB"),
        *rows("a", [RIGHT, WRONG], language="is"),
    ]
    study = build(
        tmp_path,
        answers,
        assistants=[app("a")],
        questionsets=[asking(3), asking(2, "en-GB"), asking(2, "is")],
        facts=map(ticket, range(3)),
    )

    findings = study.findings()

    (found,) = findings.comparisons
    assert (found.kind, found.first.language, found.second.language) == ("languages", "en", "en-GB")
    assert (found.difference.pairs, found.difference.value) == (2, 0.5)
    assert any("compared with no other" in note for note in findings.notes)


def test_sides_with_no_question_in_common_are_not_compared(tmp_path):
    assert tickets(tmp_path, a=[RIGHT, FAILED], b=[FAILED, RIGHT]).findings().comparisons == ()
