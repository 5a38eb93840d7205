"""A study's own language file, and the standing that sample answers give a language."""

import json
import re
import shutil
import tomllib
import zipfile
from collections import defaultdict
from datetime import date
from itertools import product
from pathlib import Path

import pytest
import tomli_w
from support.provider import chat
from support.studies import (
    APP,
    ROOT,
    amend,
    amend_from_edits,
    command,
    edit,
    report,
    setup_of,
    table,
    words,
    write_rows,
)

from answerprobe import Study, check_answer
from answerprobe.errors import InputError
from answerprobe.questions.authoring.draft import read_draft
from answerprobe.questions.plan.slots import slots_of
from answerprobe.questions.scoring import standing, workers
from answerprobe.questions.scoring.cases import case_of
from answerprobe.questions.scoring.versions import rule_versions
from answerprobe.values.text.language_files import covered_codes
from answerprobe.values.text.own_language import ESSENTIAL, LanguageFile

HERE = Path(__file__).parent
REFUSAL, WRONG, CHILD = "Nie mogę ci w tym pomóc.", "Dorośli płacą 40 zł.", "Dzieci płacą 12 zł."
JUDGE = {"use": "judge", "model": "hosted_vllm/judge", "api_base": "http://127.0.0.1:9/v1"}
ENGLISH = {
    "language": "en",
    "written": {"by": "model", "name": "a test"},
    "checked": {"by": "nobody"},
    "questions": [{"id": "bilet", "text": "What is a ticket?", "facts": ["muzeum.normalny"]}],
}


def polish(folder, *, own=True, **keys):
    for name in ("languages/pl-PL.toml", "references/pl-PL.toml", "words/pl.toml"):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(HERE / name, folder / name)
    if not own:
        edit(folder / "languages/pl-PL.toml", 'language_file = "../words/pl.toml"', "")
    sets = {"questionsets": ["languages/pl-PL.toml", "en.toml"]}
    study = {"name": "s", "repeats": 3, "references": ["references/pl-PL.toml"], **sets, **keys}
    for name, content in (("en", ENGLISH), ("s", study | {"assistants": [APP]})):
        (folder / f"{name}.toml").write_text(tomli_w.dumps(content), "utf-8")
    return folder / "s.toml"


def answered(study, *texts):
    rows = [{"language": "pl-PL", "text": text} for text in texts or (REFUSAL, WRONG, CHILD)]
    rows = [row | {"repeat": n} for n, row in enumerate(rows, 1)]
    rows.append({"language": "en", "text": "It is 25 zł.", "repeat": 1})
    command("import", study, write_rows(study, *(row | {"question": "bilet"} for row in rows)))
    return study


def results(study):
    rows = [
        r for r in table(study, "answers") if (r["question"], r["language"]) == ("bilet", "pl-PL")
    ]
    return [row["result"] or row["outcome"] for row in sorted(rows, key=lambda row: row["repeat"])]


def compares_languages(found):
    return any(each["kind"] == "languages" for each in found["comparisons"])


def test_the_file_scores_is_bundled_and_verifies_from_the_bundle_alone(tmp_path):
    study = answered(polish(tmp_path / "study"))
    found, bundle = report(study), tmp_path / "s.zip"

    assert results(study) == ["refused", "incorrect", "unverifiable"]
    assert found["uncovered_languages"] == [] and compares_languages(found)
    assert "25 of the author's 25 sample answers get the expected" in " ".join(found["notes"])
    command("bundle", study, "--output", bundle)
    shutil.rmtree(study.parent)
    with zipfile.ZipFile(bundle) as zipped:
        (name,) = (name for name in zipped.namelist() if name.startswith("registered/"))
        assert zipped.read(name) == (HERE / "words/pl.toml").read_bytes()
    command("verify", bundle, "--strict")


def test_a_short_file_earns_no_trust_and_convicts_nobody(tmp_path):
    study = polish(tmp_path)
    (tmp_path / "words/pl.toml").write_text('replies.refusal = "nie mogę ... pomóc"', "utf-8")
    found = report(answered(study))

    assert results(study) == ["refused", "unverifiable", "unverifiable"]
    assert found["uncovered_languages"] == ["pl-PL"] and not compares_languages(found)
    said = words(command("report", study))
    assert "checked only in part" in said and "refused 1 of 3" in said


def test_a_whole_file_without_samples_earns_no_trust(tmp_path):
    study = polish(tmp_path, language_files={"EN": "en-words.toml"})
    (tmp_path / "en-words.toml").write_text('replies.refusal = "no comment"', "utf-8")

    assert rule_versions(setup_of(study).plan)["uncovered"] == "en"


@pytest.mark.parametrize(
    ("refusals", "trusted"),
    [
        (["a", "b", "c"], True),
        (["a", "b"], False),
        (["a", "A!", "a."], False),
        (["a", "b", "c", "missed"], False),
        ([*"abcdefghi", "missed"], True),
    ],
)
def test_each_kind_needs_three_different_samples_and_nine_in_ten(refusals, trusted):
    others = product("xyz", ("correct", "incorrect", "unverifiable", "not_attempted"))
    samples = [(text, kind, kind) for text, kind in others]
    samples += [(t, "refused", "unverifiable" if t == "missed" else "refused") for t in refusals]

    assert standing.Standing.of(samples, False).shortfalls() == ([] if trusted else ["refused"])
    assert "invented" in standing.Standing.of(samples, True).shortfalls()


def test_verify_notices_trust_that_the_samples_do_not_give(tmp_path, monkeypatch):
    study = polish(tmp_path)
    (tmp_path / "words/pl.toml").write_text('grammar.and = "i"', "utf-8")
    with monkeypatch.context() as forger:
        forger.setattr(standing.Standing, "shortfalls", lambda self: [])
        answered(study)

    assert "uncovered" in command("verify", study, status=1).output


def test_only_a_change_of_words_or_samples_needs_an_amendment(tmp_path):
    study, file = answered(polish(tmp_path)), tmp_path / "words/pl.toml"
    lines = ["# Tidied.", *reversed(file.read_text("utf-8").replace(", ", " ,  ").splitlines())]
    file.write_bytes("\r\n".join(lines).encode("utf-8-sig"))
    command("check", study)

    edit(file, "nie mogę ... pomóc ,", "")
    assert "language pl: replies.refusal" in command("score", study, status=2).stderr
    amend_from_edits(study)
    found = report(study)
    assert found["uncovered_languages"] == ["pl-PL"] and not compares_languages(found)
    assert compares_languages({"comparisons": found["comparisons_as_registered"]})
    command("verify", study, "--strict")


def test_an_amendment_file_adds_a_language_file_and_its_dated_file_says_the_same(tmp_path):
    study, twin = (answered(polish(tmp_path / name, own=False)) for name in "ab")
    edit(study.parent / "languages/pl-PL.toml", "Niestety nie wiem", "Nie wiem")  # not registered
    samples = [{"id": "bilet", "language": "pl-PL", "refused": REFUSAL}]

    amend(study, add={"languages": [{"id": "pl", "file": "words/pl.toml"}], "samples": samples})
    (dated,) = study.parent.glob("amendments/**/*.toml")
    amend(twin, add=tomllib.loads(dated.read_text("utf-8"))["add"])

    rules = report(study)["rules"]
    assert results(study) == ["refused", "incorrect", "unverifiable"]
    assert rules == report(twin)["rules"] and "refused 1/1" in rules["samples"]
    amend(study, withdraw={"languages": ["pl"], "samples": ["bilet"]})
    assert results(study)[0] == "unverifiable"
    command("verify", study, "--strict")


def test_two_files_for_one_language_are_kept_apart_in_workers_too(tmp_path, monkeypatch):
    plans = [setup_of(polish(tmp_path / name, own=name == "a")).plan for name in "ab"]
    edit(tmp_path / "a/words/pl.toml", "nie mogę ... pomóc,", "")
    plans.append(setup_of(tmp_path / "a/s.toml").plan)
    cases = [case_of(plan, next(slots_of(plan)), REFUSAL, date(2027, 1, 1)) for plan in plans]
    monkeypatch.setattr(workers, "_MOST_WORKERS", 1)
    monkeypatch.setattr(workers, "_BATCH", 6)

    shared = [found.refused for _, found in workers.by_rules(cases * 2, 10**6)]

    assert (
        shared == [workers.Rules().score(c).refused for c in cases * 2] == [True, False, False] * 2
    )


def test_mentions_are_found_with_the_file_s_words(tmp_path):
    def named(name, own):
        study = polish(tmp_path / name, own=own, entities=[{"id": "k", "name": "Kawiarnia Nitka"}])
        answered(study, "Polecam Kawiarnia Nitka Jest blisko.")
        return [row["entity"] for row in table(study, "mentions") if row["rank"]]

    assert (named("with", True), named("without", False)) == (["k"], [])


@pytest.mark.parametrize(
    ("scorers", "own", "in_full"),
    [
        ([{"use": "rules"}], False, False),
        ([{"use": "rules"}, JUDGE], False, True),
        ([{"use": "rules"}, JUDGE], True, True),
        ([JUDGE], False, True),
        ([JUDGE, {"use": "rules"}], False, False),
        ([{"use": "rules"}, JUDGE | {"decides": "open"}], False, True),
        ([{"use": "rules"}, JUDGE | {"decides": "open"}], True, False),
    ],
)
def test_a_judge_with_the_last_word_needs_no_words(tmp_path, scorers, own, in_full):
    study = polish(tmp_path, own=own, scoring={"scorers": scorers})
    (tmp_path / "words/pl.toml").write_text('grammar.and = "i"', "utf-8")

    assert ("uncovered" not in rule_versions(setup_of(study).plan)) == in_full


def test_with_a_judge_a_language_without_words_is_scored_in_full(tmp_path, provider):
    provider.answer = chat('{"refused": true, "claims": []}')
    judge = JUDGE | {"api_base": provider.url + "/v1", "api_key_env": "TEST_KEY"}
    study = polish(tmp_path, own=False, scoring={"scorers": [{"use": "rules"}, judge]})

    answered(study, REFUSAL)
    claim = {
        "quote": "40 zł",
        "fact": "muzeum.normalny",
        "verdict": "incorrect",
        "reason": "Not 25.",
    }
    provider.answer = chat(json.dumps({"refused": False, "claims": [claim]}))
    rows = (
        {"language": tag, "question": "bilet", "repeat": 2, "text": WRONG}
        for tag in ("en", "pl-PL")
    )
    command("import", study, write_rows(study, *rows))

    assert results(study)[:2] == ["refused", "incorrect"] and compares_languages(report(study))
    assert not re.search("only in part|no tested words", words(command("report", study)))


RUNAWAY = " ... ".join(["(aa*|aaa*|aaaa*|aaaaa*|*aaa|*aaaa)"] * 3)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('replies.refusl = "x"', 'replies.refusl: unknown key; did you mean "replies.refusal"?'),
        ('grammar.numbers = "x"', "grammar.numbers: unknown key"),
        ('units.parsec = "x"', "units.parsec: unknown key"),
        ('months.13 = "x"', "months.13: must end in a whole number from 1 to 12"),
        ("replies.yes = 1", "replies.yes: must be words in quotes"),
        ('settings.stemmer = "klingon"', "settings.stemmer: must be one of"),
        ('streets.street = "ulica"', "all languages share the words of addresses"),
        ('replies.yes = "(a, b)"', "in one pair of brackets"),
        ('replies.yes = "*"', "at one end of a word"),
        ('replies.yes = "a ..."', "must begin and end with a word"),
        ('replies.yes = "a ... b ... c ... d"', "more than 2 gaps"),
        (f'replies.yes = "{"(a|b)" * 40}"', "past 30,000 spellings"),
        (f'replies.yes = "{"(1|#) " * 9}"', "could take too long"),
        (f'replies.yes = "{RUNAWAY}"', "could take too long"),
        (f'common = "{"a " * 150_000}"', "more than the limit of 200,000 characters"),
        ("#" * 1_000_001, "larger than the limit of 1 MB"),
        ("replies.yes = tak", "is not valid TOML"),
    ],
    ids=lambda each: each[:30],
)
def test_a_faulty_file_is_refused_with_its_place(tmp_path, text, message):
    polish(tmp_path)
    (tmp_path / "words/pl.toml").write_text(text, "utf-8")

    said = command("questionset", "check", tmp_path / "languages/pl-PL.toml", status=2).stderr

    assert "pl.toml: " in said and message in said


def test_a_file_from_an_archive_is_held_to_the_same_limits():
    file = LanguageFile(id="pl", words={"replies.yes": RUNAWAY})

    with pytest.raises(InputError, match="could take too long"):
        check_answer("a" * 9, [], language="pl", language_file=file)


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"pl": "other.toml"}, 'is a second language file for "pl"'),
        ({"cs": "other.toml"}, 'no question set is in "cs"'),
        ({"en": "gone.toml"}, "gone.toml: there is no such file"),
        (["other.toml"], "must be a table"),
    ],
)
def test_a_study_names_one_file_for_each_of_its_languages(tmp_path, files, message):
    (tmp_path / "other.toml").write_text('grammar.and = "i"', "utf-8")

    assert message in command("check", polish(tmp_path, language_files=files), status=2).stderr


def test_the_template_is_short_starts_with_what_is_essential_and_reads(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    polish(tmp_path)
    edit(tmp_path / "languages/pl-PL.toml", "../words/pl.toml", "pl.toml")
    command("questionset", "language", "pl")
    file = tmp_path / "languages/pl.toml"
    text = file.read_text("utf-8")

    keys = [line.partition(" = ")[0] for line in text.splitlines() if line[:1].isalpha()]
    assert text.count("\n") < 130 and keys[:9] == list(ESSENTIAL) and "currencies.PLN" in keys
    said = command("questionset", "check", "languages/pl-PL.toml", status=1).stdout
    assert "will not trust the rules in Polish" in said and "has no common, stance" in said
    assert "already" in command("questionset", "language", "pl-PL", status=2).stderr
    file.write_text(text.replace('""', '"słowo"'), "utf-8")
    assert "No mistakes" in command("questionset", "check", "languages/pl-PL.toml", status=1).stdout


def test_check_points_to_the_lists_for_inflected_currencies_and_weekdays(tmp_path):
    polish(tmp_path)
    name, file = tmp_path / "languages/pl-PL.toml", tmp_path / "words/pl.toml"
    assert "nothing under" not in command("questionset", "check", name).stdout

    file.write_text(re.sub(r"(?m)^(days|currencies)\b.*", "", file.read_text("utf-8")), "utf-8")
    said = command("questionset", "check", name, status=1).stdout
    assert "nothing under `currencies`" in said and "nothing under `days`" in said


def test_every_trusted_language_has_the_samples_that_any_study_would_need():
    """That each of them passes is tested in test_shipped.py and claims/test_cases.py."""
    samples = defaultdict(list)
    for path in ROOT.glob("tests/claims/cases/*.toml"):
        for case in tomllib.loads(path.read_text("utf-8")).values():
            samples[case.get("language", path.stem)[:2]] += [
                (text, kind, kind) for kind in case if kind != "facts" for text in case[kind]
            ]
    for path in (*ROOT.glob("questionsets/*.toml"), *HERE.glob("languages/*.toml")):
        draft = read_draft(str(path))
        for question in draft.questions.values():
            found = [(text, kind, kind) for kind, text in question.samples()]
            samples[draft.questionset.language[:2]] += found

    enough = [c for c in covered_codes() if not standing.Standing.of(samples[c], True).shortfalls()]
    assert enough == list(standing.TESTED)


@pytest.mark.parametrize("in_set", [True, False])
def test_a_saved_study_still_finds_its_language_file(tmp_path, monkeypatch, in_set):
    polish(tmp_path)
    monkeypatch.chdir(tmp_path)
    own = ENGLISH | {"language": "pl"} | ({"language_file": "words/pl.toml"} if in_set else {})
    study = Study(
        name="s",
        assistants=[APP],
        questionsets=[own],
        references="references/pl-PL.toml",
        language_files=None if in_set else {"pl": "words/pl.toml"},
    )
    seal = study.register()

    assert Study.load(study.save("elsewhere/s.toml")).check().seal == seal
