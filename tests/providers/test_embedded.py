import pytest
from support.studies import command, edit, outcomes, table

pytestmark = pytest.mark.model


@pytest.fixture
def starter(tmp_path):
    return (
        tmp_path / command("init", tmp_path / "s", "--model", "local/smollm2-135m").stdout.strip()
    )


def test_the_starter_study_questions_a_real_model(starter):
    said = command("run", starter).stdout

    answers = table(starter, "answers")
    assert {row["outcome"] for row in answers} == {"observed"}
    assert "correct" in {row["result"] for row in answers}
    assert answers[0]["model"].endswith("@12fd25f77366fa6b3b4b768ec3050bf629380bac:int8")
    assert "only shows how the pipeline works" in said
    command("verify", starter)


def test_a_reply_that_the_real_model_cannot_finish_is_truncated(starter):
    edit(starter, "search = false", "search = false\nmax_tokens = 2")

    command("run", starter)

    assert set(outcomes(starter)) == {"truncated"}
