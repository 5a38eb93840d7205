"""The versions of the rules that a question study's verdicts rest on."""

from answerprobe import providers
from answerprobe.archive import digest
from answerprobe.lifecycle.versions import LANGUAGES
from answerprobe.questions.plan.model import Plan
from answerprobe.questions.scorers import judge, rules
from answerprobe.values.text.language import covers
from answerprobe.values.text.language_files import covered_codes, language_data, language_hashes

READING_LIBRARIES = ("publicsuffixlist",)
CLAIM_LIBRARIES = ("babel", "langdetect", "phonenumbers", "rapidfuzz", "snowballstemmer")


def rule_versions(plan: Plan) -> dict[str, str]:
    versions = {"reading": providers.VERSION, "claims": rules.VERSION}
    if any(isinstance(each, judge.Judge) for each in plan.chain.values()):
        versions["judge"] = judge.VERSION
    for code in covered_codes():
        language_data(code)  # a broken file must stop a study before any answer is scored by it
    # Every file counts, since an answer may come in any language.
    versions[LANGUAGES] = digest(language_hashes())[-12:]
    if uncovered := {each.language for each in plan.questionsets if not covers(each.language)}:
        versions["uncovered"] = " ".join(sorted(uncovered))
    return versions
