"""The versions of the rules and libraries that a registration records."""

from importlib.metadata import version

from answerprobe import providers
from answerprobe.questions.plan.model import Plan
from answerprobe.questions.scorers import judge
from answerprobe.questions.scorers import rules as claims
from answerprobe.values.text.language import covers

_LIBRARIES = ("babel", "langdetect", "phonenumbers", "rapidfuzz", "snowballstemmer")


def rule_versions(plan: Plan) -> dict[str, str]:
    """Return this release's version of all that the plan's figures would rest on."""
    versions = {"reading": providers.VERSION, "claims": claims.VERSION}
    versions |= {"judge": judge.VERSION} if plan.judge else {}
    # A later release that has words for one of these scores it differently.
    uncovered = {each.language for each in plan.questionsets if not covers(each.language)}
    return versions | {"uncovered": " ".join(sorted(uncovered))} if uncovered else versions


def library_versions() -> dict[str, str]:
    return {name: version(name) for name in _LIBRARIES}
