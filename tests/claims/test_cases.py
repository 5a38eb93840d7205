"""Whole answers in the styles of real assistants. The cases are model-written and model-labelled.

Each table in cases/ is named for a rule, and lists answers under the result that they must get.
"""

import tomllib
from pathlib import Path

import pytest

OUTCOMES = ("correct", "incorrect", "invented", "unverifiable", "not_attempted", "refused")


def cases():
    for path in sorted((Path(__file__).parent / "cases").glob("*.toml")):
        for rule, case in tomllib.loads(path.read_text(encoding="utf-8")).items():
            assert set(case) <= {"language", "subject", "question", "facts", *OUTCOMES}
            for outcome in OUTCOMES:
                for number, answer in enumerate(case.get(outcome, ())):
                    name = f"{path.stem}-{rule}-{outcome}-{number}"
                    yield pytest.param(
                        case.get("language", path.stem[:2]), case, answer, outcome, id=name
                    )


@pytest.mark.parametrize(("language", "case", "answer", "outcome"), list(cases()))
def test_answer_gets_its_result(assess, language, case, answer, outcome):
    found = assess(
        answer,
        *case["facts"],
        subject=case.get("subject", "Fernhill Museum"),
        question=case["question"],
        language=language,
    )

    assert ("refused" if found.refused else found.result) == outcome
    assert all(claim.quote == answer[claim.start : claim.end] for claim in found.claims)
