"""From an answer and its facts to an assessment."""

from collections.abc import Iterable, Mapping
from datetime import date
from typing import Any

from answerprobe.claims.facts import reference_to
from answerprobe.claims.kinds import KINDS
from answerprobe.claims.reading.answer import Answer
from answerprobe.claims.reading.language import load_language
from answerprobe.claims.reading.replies import declines
from answerprobe.records.claims import Assessment, Claim, Result
from answerprobe.records.facts import Fact


def check_answer(
    text: str,
    facts: Iterable[Fact | Mapping[str, Any]],
    *,
    language: str = "en",
    question: str = "",
    asks: Iterable[str] | None = None,
    on: date | None = None,
) -> Assessment:
    """Find the claims in `text` and check them against `facts`."""
    known = [f if isinstance(f, Fact) else Fact.model_validate(f) for f in facts]
    known = [fact for fact in known if on is None or fact.holds_on(on)]
    wanted = None if asks is None else set(asks)
    asked = [fact.id for fact in known if wanted is None or fact.id in wanted]
    rules = load_language(language)
    answer = Answer(text, rules, Answer(question, rules))
    claims = []
    for fact in known:
        reference, kind = reference_to(fact), KINDS[fact.kind]
        found = []
        if kind.find is not None:
            for mention in kind.find(Answer(text, rules), reference.values):
                start, end = answer.offsets(mention.start, mention.end)
                verdict, reason = reference.rule(mention.readings)
                found.append(
                    Claim(
                        quote=text[start:end],
                        start=start,
                        end=end,
                        fact=fact.id,
                        kind=fact.kind,
                        value=kind.spell(mention.readings[0]),
                        verdict=verdict,
                        reason=reason,
                    )
                )
        elif fact.value and (start := text.find(fact.value)) >= 0:
            found.append(
                Claim(
                    quote=fact.value,
                    start=start,
                    end=start + len(fact.value),
                    fact=fact.id,
                    kind=fact.kind,
                    value=fact.value,
                    verdict="correct",
                    reason="it is the registered value",
                )
            )
        claims += [c for c in found if c.verdict == "correct"][:1] or found[: fact.id in asked]
    if not claims and declines(answer):
        return Assessment(refused=True)
    order: tuple[Result, ...] = ("incorrect", "invented", "correct", "unverifiable")
    result: Result = next(
        (v for v in order if any(c.verdict == v for c in claims)), "not_attempted"
    )
    return Assessment(
        result=result if asked else None,
        claims=tuple(claims),
        asked=tuple(asked),
        stated_rightly=tuple(
            c.fact for c in claims if c.fact and c.fact in asked and c.verdict == "correct"
        ),
        unpublished=tuple(fact.id for fact in known if not fact.published),
    )
