import asyncio

import pytest
from support.studies import CREDITS, assistant, command, fact, question, report, tickets

from answerprobe import Assistant, Fact, InputError, Question, QuestionSet, Study


@pytest.fixture
def study(tmp_path, provider):
    return Study.load(tickets(tmp_path, 3, assistant(provider), concurrency=1))


def test_a_script_gets_the_figures_of_the_command(study, capsys):
    run = study.run(progress=False)

    assert capsys.readouterr() == ("", "")
    assert run.stopped == {}
    assert run.findings == study.findings()
    assert study.findings().to_dict() == report(study.archive)
    assert study.findings().assistants["a"].accuracy.value == 1
    assert [answer.claims[0].quote for answer in study.answers()] == ["€14.50"] * 3


def test_a_study_built_in_code_is_the_same_plan_as_its_files(tmp_path, provider):
    study = Study(
        name="s",
        assistants=[Assistant(**assistant(provider))],
        questionsets=[QuestionSet(language="en", questions=[Question(**question(0))], **CREDITS)],
        facts=[Fact(**fact(0))],
        archive=tmp_path / "archive/s.sqlite",
    )
    study.run()

    command("run", tickets(tmp_path, 1, assistant(provider)))

    assert len(provider.requests) == 1


def test_a_study_built_in_code_is_held_to_the_same_rules(provider):
    questions = {"language": "en", "questions": [question(0)]} | CREDITS

    with pytest.raises(InputError, match='no reference has the fact "f0"'):
        Study(name="s", assistants=[assistant(provider)], questionsets=[questions])


def test_run_works_inside_a_running_event_loop(study):
    async def notebook_cell():
        return study.run()

    assert asyncio.run(notebook_cell()).findings.assistants["a"].slots.observed == 3


def test_a_cancelled_arun_leaves_a_study_that_goes_on(study, provider):
    provider.answer = lambda _: provider.hold()

    async def cancel_and_resume():
        running = asyncio.create_task(study.arun())
        await asyncio.to_thread(provider.wait_for, 1)
        running.cancel()
        with pytest.raises(asyncio.CancelledError):
            await running
        provider.released.set()
        return await study.arun()

    assert asyncio.run(cancel_and_resume()).findings.assistants["a"].slots.observed == 3
    assert len(provider.requests) == 4


def test_an_archive_alone_is_for_reading(study):
    study.run()

    opened = Study.open(study.archive)

    assert opened.verify(study.register()).verdicts == 3
    with pytest.raises(InputError, match="for reading"):
        opened.run()
