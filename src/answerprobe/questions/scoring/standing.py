"""How far the rules are trusted in a language: as far as its sample answers pass."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date

from answerprobe.questions.claims import Assessment
from answerprobe.questions.plan.model import Plan
from answerprobe.questions.plan.questionsets import Question
from answerprobe.questions.plan.samples import code_of
from answerprobe.questions.scorers.base import Case, ScorerError
from answerprobe.questions.scorers.by_rules import Rules
from answerprobe.questions.scorers.chain import next_verdicts
from answerprobe.questions.scorers.judge import Judge
from answerprobe.questions.scoring.cases import SlotResources
from answerprobe.values.text.language import covers, load_language
from answerprobe.values.text.tokens import split

TESTED = ("de", "en", "es", "fr", "it", "ja", "ko", "nl", "pt", "sv", "tr", "zh")
"""The shipped languages whose samples the project's tests hold to the same standard."""
_FEWEST = 3
_PASSING = 0.9
STANDARD = f"of each kind, at least {_FEWEST} different samples and {_PASSING:.0%} must pass"
_NEEDED = ("correct", "incorrect", "unverifiable", "not_attempted", "refused")
_KINDS = (*_NEEDED, "invented")
_UNDATED = date(2027, 1, 1)
_COUNT = re.compile(r"(\w{1,20}) (\d{1,9})/(\d{1,9})")


@dataclass
class Standing:
    """A language's samples, by the result that is expected of them."""

    passed: Counter[str] = field(default_factory=Counter)
    total: Counter[str] = field(default_factory=lambda: Counter(dict.fromkeys(_NEEDED, 0)))

    @classmethod
    def of(cls, samples: Iterable[tuple[str, str, str]], asks_unpublished: bool) -> "Standing":
        """Take each sample's text, expected result and result. A text counts once, at its worst."""
        standing = cls()
        passes: dict[tuple[str, tuple[str, ...]], bool] = {}
        for text, expected, result in samples:
            key = expected, tuple(word for word in split(text) if word.isalnum())
            passes[key] = passes.get(key, True) and result == expected
        if asks_unpublished:
            standing.total["invented"] = 0
        for (expected, _), passed in passes.items():
            standing.total[expected] += 1
            standing.passed[expected] += passed
        return standing

    @classmethod
    def recorded_in(cls, rules: Mapping[str, str]) -> dict[str, "Standing"]:
        """Read back what `recorded` wrote, by language."""
        found: dict[str, Standing] = defaultdict(cls)
        for each in filter(None, rules.get("samples", "").split("; ")):
            code, _, counts = each.partition(": ")
            for kind, passed, total in _COUNT.findall(counts):
                found[code].passed[kind], found[code].total[kind] = int(passed), int(total)
        return dict(found)

    def recorded(self) -> str:
        return ", ".join(f"{kind} {self.passed[kind]}/{self.total[kind]}" for kind in self._kinds())

    def shortfalls(self) -> list[str]:
        """Return the kinds of sample that are too few, or fail too often."""
        return [k for k in self._kinds() if self.passed[k] < max(_FEWEST, _PASSING * self.total[k])]

    def in_words(self) -> str:
        if not self.total.total():
            return "no sample answer tests it"
        each = (
            f"{kind.replace('_', ' ')} {self.passed[kind]} of {self.total[kind]}"
            for kind in self._kinds()
        )
        return (
            f"{self.passed.total()} of the author's {self.total.total()} sample answers get the "
            f"expected result ({', '.join(each)})"
        )

    def _kinds(self) -> list[str]:
        return [kind for kind in _KINDS if kind in self.total]


def standing_rules(plan: Plan) -> dict[str, str]:
    """Return what is registered among the rule versions about the standing of the languages."""
    standings = {code: standing_of(plan, code) for code in sorted(plan.language_by_code)}

    def is_trusted(code: str) -> bool:
        return not standings[code].shortfalls() if code in standings else code in TESTED

    tags = sorted({each.language for each in plan.questionsets})
    weak = [tag for tag in tags if not (is_trusted(code_of(tag)) or needs_no_rules(plan, tag))]
    rules = {
        "samples": "; ".join(f"{code}: {each.recorded()}" for code, each in standings.items()),
        "uncovered": " ".join(weak),
    }
    return {name: value for name, value in rules.items() if value}


def claimed_and_derived(plan: Plan, rules: Mapping[str, str]) -> list[dict[str, object]]:
    """Return two records for `verify` to compare. Only claiming too much trust is a fault."""
    today = standing_rules(plan)
    weak = set(today.get("uncovered", "").split())
    return [
        {
            "samples": each.get("samples"),
            "uncovered": sorted(weak.intersection(each.get("uncovered", "").split())),
        }
        for each in (rules, today)
    ]


def standing_of(plan: Plan, code: str) -> Standing:
    # An archive's file is checked here at the latest, whether or not a sample needs it.
    load_language(code, own=plan.language_by_code[code])
    questions = {(tag, each.id): each for tag, each in plan.questions() if code_of(tag) == code}

    def scored() -> Iterator[tuple[str, str, str]]:
        for samples in plan.samples or ():
            if question := questions.get((samples.language, samples.id)):
                for expected, text in samples.answers():
                    found = assess_sample(plan, question, samples.language, text)
                    yield text, expected, result_of(found)

    asked = (plan.fact_by_id[fact] for each in questions.values() for fact in each.facts)
    return Standing.of(scored(), any(not fact.published for fact in asked))


def assess_sample(
    plan: Plan, question: Question, tag: str, text: str, day: date | None = None
) -> Assessment:
    """Score a sample by the rules. No clock may decide, so by default its facts give the day."""
    facts = plan.facts_about(question)
    dates = (each for fact in facts for each in (fact.checked, fact.valid_from) if each)
    ends = (fact.valid_until for fact in facts if fact.valid_until)
    day = day or max(dates, default=None) or min(ends, default=_UNDATED)
    case = Case.of(question.text, text, tag, facts, question.facts, day, plan.language_file(tag))
    with suppress(ScorerError):
        verdicts = next_verdicts({"rules": Rules()}, (), case, SlotResources(None))
        return verdicts.assessment or Assessment()
    return Assessment()


def result_of(assessment: Assessment) -> str:
    return "refused" if assessment.refused else assessment.result or "no result"


def needs_no_rules(plan: Plan, tag: str) -> bool:
    """Whether the scorers decide answers and refusals in this language as well as in any."""
    has_words = covers(tag) or plan.language_file(tag) is not None
    in_full = True
    for each in plan.chain.values():
        if isinstance(each, Rules):
            in_full = False
        elif isinstance(each, Judge):
            # Without words the rules decide only what is safe, and leave the rest open.
            sees_refusals = each.replies is None or "refused" in each.replies.values()
            in_full |= not each.decides or (sees_refusals and not has_words)
    return in_full
