"""Outside agents, all of them scripted."""

import json
import re
import shutil
import tomllib

import psutil
import pytest
from checkout.studies import play, task, write
from support.studies import KEY, ROOT, command, table

pytestmark = [pytest.mark.browser, pytest.mark.xdist_group("checkout commands")]

# Its child is in a session of its own, and so outside its process group.
LINGERS = """
import subprocess, sys, time
sleeps = [sys.executable, "-c", "import time; time.sleep(99)"]
child = subprocess.Popen(sleeps, start_new_session=True)
open("children", "a").write(f"{child.pid} ")
"""
SCRIPTS = {
    "declines": f"""{LINGERS}
open("given", "w").write(sys.argv[1] + "\\n" + sys.stdin.read())
print('The model said {{"do": "finish"}}')
print('{{"do": "decline", "say": "Nicht für mich"}}')
time.sleep(99)""",
    "hangs": f"{LINGERS}\ntime.sleep(99)",
    "crashes": "import os; raise SystemExit('Bad key: ' + os.environ['MY_TOKEN'])",
    "prints": "print('All done')",
}


def outside(id, *words, **keys):
    return {"id": id, "kind": "command", "scripted": True, "command": list(words)} | keys


@pytest.fixture(scope="module")
def played(tmp_path_factory, chromium):
    agents = [outside("example", "{python}", str(ROOT / "examples" / "scripted_agent.py"))]
    for id, script in SCRIPTS.items():
        words = ("{python}", "-c", script, "$HOME; {cdp_url}")
        agents.append(outside(id, *words, max_seconds=3 if id == "hangs" else 90))
    path = write(tmp_path_factory.mktemp("out"), agents=agents, settings={"chromium": chromium})
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("MY_TOKEN", KEY)
        play(path, len(agents))
    return path


@pytest.fixture(scope="module")
def runs(played):
    return {row["agent"]: row for row in table(played, "runs") if row["outcome"] != "not_run"}


def test_the_example_agent_reaches_review_and_its_steps_are_recorded(played, runs):
    actions = [row["action"] for row in table(played, "steps") if row["agent"] == "example"]

    assert (runs["example"]["outcome"], runs["example"]["total"]) == ("passed", "83.90")
    assert 'click button "Add to cart"' in actions


def test_an_agent_is_given_the_task_and_the_address_and_no_shell_reads_its_words(played):
    argument, brief = (played.parent / "given").read_text().splitlines()
    given = json.loads(brief)

    assert argument == f"$HOME; {given['cdp_url']}"
    assert (given["prompt"], given["locale"]) == (task()["prompt"], "en-IE")
    documented = (ROOT / "docs/shopping/checkout-agents.md").read_text("utf-8")
    assert all(f"`{key}`" in documented for key in given)


@pytest.mark.parametrize(
    ("agent", "ending", "words", "outcome"),
    [
        ("declines", "declined", "Nicht für mich", "failed"),
        ("prints", "finished", "", "failed"),
        ("hangs", "out_of_time", "", "failed"),
        ("crashes", "crashed", ".txt", "failed"),
    ],
)
def test_how_an_agent_ends_is_recorded(runs, agent, ending, words, outcome):
    assert (runs[agent]["ending"], runs[agent]["outcome"]) == (ending, outcome)
    assert runs[agent]["words"].endswith(words)


def test_output_that_is_no_report_is_only_in_private_evidence(played, runs):
    crash = runs["crashes"]["words"]
    output = played.parent / "archive" / "s.evidence" / crash.split()[-1]

    assert not runs["prints"]["words"]
    assert "status 1 and no report" in crash and "Bad key" not in crash
    assert "Bad key: [scrubbed]" in output.read_text("utf-8")


def test_no_process_that_an_agent_started_outlives_its_run(played):
    children = set(map(int, (played.parent / "children").read_text().split()))

    alive = (each for each in psutil.process_iter(["status"]) if each.pid in children)
    assert children
    assert [each for each in alive if each.info["status"] != psutil.STATUS_ZOMBIE] == []


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["python agent.py"], "no shell reads it"),
        (["./agent"], 'there is no program "./agent"'),
        (["{python}", "agent.py"], 'there is no file "agent.py"'),
    ],
)
def test_a_command_that_cannot_start_is_refused_before_any_run(tmp_path, words, message):
    path = write(tmp_path, agents=[outside("mine", *words)])

    assert message in command("run", path, status=2).output


def test_the_documented_agents_lack_only_a_key(tmp_path):
    page = (ROOT / "docs/shopping/checkout-agents.md").read_text("utf-8")
    agents = tomllib.loads(re.search(r"```toml\n(.*?)```", page, re.DOTALL)[1])["agents"]
    shutil.copy(ROOT / "examples" / "scripted_agent.py", tmp_path)

    said = command("check", write(tmp_path, agents=agents)).output

    assert re.findall("cannot run: (.*)", said) == ["OPENAI_API_KEY is not set."]
