"""The versions of the rules that a question study's verdicts rest on."""

from answerprobe import providers
from answerprobe.archive import digest
from answerprobe.lifecycle.versions import LANGUAGES
from answerprobe.questions.plan.model import Plan
from answerprobe.questions.scorers import judge, rules
from answerprobe.questions.scoring.standing import standing_rules
from answerprobe.values.text.language import parse_tag
from answerprobe.values.text.language_files import (
    NEUTRAL,
    language_hashes,
)

READING_LIBRARIES = ("publicsuffixlist",)
CLAIM_LIBRARIES = ("babel", "langdetect", "phonenumbers", "rapidfuzz", "snowballstemmer")


def rule_versions(plan: Plan) -> dict[str, str]:
    versions = {"reading": providers.VERSION, "claims": rules.VERSION}
    if any(isinstance(each, judge.Judge) for each in plan.chain.values()):
        versions["judge"] = judge.VERSION
    # English too, since assistants often answer in it. Other files are recorded as libraries.
    codes = {NEUTRAL, "en", *(parse_tag(each.language)[0] for each in plan.questionsets)}
    hashes = [language_hashes().get(f"{code}.toml") for code in sorted(codes)]
    hashes += sorted(each.digest for each in plan.languages or ())
    return versions | {LANGUAGES: digest(hashes)[-12:]} | standing_rules(plan)
