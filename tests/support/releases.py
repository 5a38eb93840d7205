"""Turn this installation into a later release, with one set of rules changed."""

from answerprobe import providers, stats
from answerprobe.lifecycle import versions
from answerprobe.questions.scorers import judge, rules
from answerprobe.questions.scorers.rules import check as rules_check
from answerprobe.shopping import rulings
from answerprobe.shopping.audit import scoring as levels
from answerprobe.shopping.checkout import checks
from answerprobe.shopping.checkout import scoring as outcome

EARLIER = "answerprobe, the release before"
_HOMES = {
    "reading": providers,
    "claims": rules,
    "judge": judge,
    "statistics": stats,
    "cart": rulings,
    "levels": levels,
    "outcome": outcome,
    "checks": checks,
}


def upgrade(monkeypatch, name):
    today = {each: home.VERSION for each, home in _HOMES.items()}
    monkeypatch.setitem(versions.RELEASES, EARLIER, today)
    monkeypatch.setattr(_HOMES[name], "VERSION", "next")


def rules_read(monkeypatch, old, new):
    """Have the rules take one wording for another of the same length, as a mended rule might."""
    check = rules_check.check_answer
    monkeypatch.setattr(
        rules_check, "check_answer", lambda text, *a, **k: check(text.replace(old, new), *a, **k)
    )
