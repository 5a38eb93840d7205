"""Turn what a judge or a function states into claims with offsets."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from typing import Annotated, Any, get_args

from pydantic import BaseModel, BeforeValidator

from answerprobe.questions.claims import Assessment, Claim, Result
from answerprobe.questions.scorers.base import BareResult, Case, ScorerError
from answerprobe.terminal import one_line
from answerprobe.values.facts import Fact, Kind, Verdict

# What a model drops or changes when it copies words.
_IGNORED = re.compile(
    r"\]\([^()\s]*(?:\([^()\s]*\)[^()\s]*)*\)"  # a link's target
    r"|\[\^?\d{1,3}\](?!\()"  # a citation mark
    r"|^[ \t]*[-+•] "  # a bullet
    r"""|[][*_`#>|~\\"'“”„‘’«»\s\u200b-\u200f]""",
    re.MULTILINE,
)
_DASHES = str.maketrans("‐‑‒–—−", "------")
_ELLIPSIS = re.compile(r"\[?(?:\.\.\.|…)\]?")


def _word(typed: object) -> object:
    return "_".join(typed.lower().split()) if isinstance(typed, str) else typed


def _text(value: object) -> object:
    if isinstance(value, list):
        return "; ".join(map(str, value))
    return value if value is None else str(value)


class StatedClaim(BaseModel):
    """A claim before its quote is looked for."""

    quote: str
    verdict: Annotated[Result, BeforeValidator(_word)]
    fact: str | None = None
    kind: Annotated[str | None, BeforeValidator(_word)] = None
    value: Annotated[str | None, BeforeValidator(_text)] = None
    reason: str | None = None


def placed_claims(stated: Iterable[StatedClaim], case: Case, by: str) -> list[Claim]:
    """Raise ScorerError for a claim about a fact that is not there, or not in the answer."""
    facts, finder = {fact.id: fact for fact in case.facts}, _Finder(case.answer)
    claims: dict[tuple[str | None, str], Claim] = {}
    for each in stated:
        if each.verdict == "not_attempted":
            continue
        if each.fact and each.fact not in facts:
            raise ScorerError(f'it names a fact that is not there, "{one_line(each.fact, 60)}"')
        fact, span = facts.get(each.fact or ""), finder.find(each.quote)
        if span is None and fact:
            raise ScorerError(f'it quotes "{one_line(each.quote, 80)}", which the answer lacks')
        if span is None:
            continue
        quote = case.answer[slice(*span)]
        kind: Any = each.kind if each.kind in get_args(Kind) else "text"
        claim = Claim(
            quote=quote,
            start=span[0],
            end=span[1],
            fact=fact.id if fact else None,
            kind=fact.kind if fact else kind,
            value=_storable(each.value or quote),
            verdict=_fitted(each.verdict, fact),
            reason=_storable(each.reason or "no reason was given"),
            by=by,
        )
        # A claim counts once for a fact and a value, and all right values are one value.
        value = "" if claim.verdict == "correct" else claim.value.casefold()
        claims.setdefault((claim.fact, value), claim)
    return list(claims.values())


def bare_claim(result: Verdict, fact: Fact, by: str) -> Claim:
    """Return a verdict on all that the answer says of a fact. It quotes nothing."""
    return Claim(
        quote="",
        start=0,
        end=0,
        fact=fact.id,
        kind=fact.kind,
        value="the whole answer",
        verdict=_fitted(result, fact),
        reason="the scorer gave this result alone",
        by=by,
    )


def assess_results(
    case: Case, results: Mapping[str, BareResult], by: str, stated: Iterable[Claim] | None = None
) -> Assessment:
    """Return what bare results come to, each about one asked fact, beside any `stated` claims."""
    facts, claims = {fact.id: fact for fact in case.facts}, list(stated or ())
    if not claims and set(results.values()) == {"refused"}:
        return Assessment(refused=True)
    unattempted = []
    for fact, result in results.items():
        if result == "refused" or result == "not_attempted":
            unattempted.append(fact)
        else:
            claims.append(bare_claim(result, facts[fact], by))
    found = case.assess(claims, unattempted, {*results, *(each.fact or "" for each in claims)})
    if stated is not None:
        return found
    # An answer that nobody searched for invented values must not count as free of them.
    unpublished = tuple(fact for fact in found.unpublished if fact in found.asked)
    return found.model_copy(update={"asked_only": True, "unpublished": unpublished})


def _fitted(verdict: Verdict, fact: Fact | None) -> Verdict:
    """Only a fact can settle a claim, and the fact says whether a wrong one is invented."""
    if fact is None:
        return "unverifiable"
    if verdict in ("incorrect", "invented"):
        return "incorrect" if fact.published else "invented"
    return verdict


def _storable(text: str) -> str:
    return text.encode(errors="replace").decode()


class _Finder:
    def __init__(self, text: str) -> None:
        self._text = text
        self._folded: tuple[str, list[int]] | None = None

    def find(self, quote: str) -> tuple[int, int] | None:
        """Return the offsets of a quote, which may leave words out with an ellipsis."""
        if not (quote := quote.strip()):
            return None
        # "9" is better found as a number of its own than inside "19".
        whole = re.search(rf"(?<!\w){re.escape(quote)}(?!\w)", self._text)
        if (start := whole.start() if whole else self._text.find(quote)) >= 0:
            return start, start + len(quote)
        self._folded = text, offsets = self._folded or _folded(self._text)
        spans, position = [], 0
        for part in filter(None, (_folded(each)[0] for each in _ELLIPSIS.split(quote))):
            if (start := text.find(part, position)) < 0:
                return None
            position = start + len(part)
            spans.append((offsets[start], offsets[position - 1] + 1))
        return (spans[0][0], spans[-1][1]) if spans else None


def _folded(text: str) -> tuple[str, list[int]]:
    """Return the text without what copying changes, and where each of its characters stood."""
    pairs = list(_characters(_IGNORED.sub(lambda found: "\0" * len(found[0]), text)))
    return "".join(sign for _, sign in pairs), [offset for offset, _ in pairs]


def _characters(text: str) -> Iterator[tuple[int, str]]:
    for offset, character in enumerate(text.translate(_DASHES)):
        if character != "\0":
            yield from (
                (offset, sign) for sign in unicodedata.normalize("NFKD", character).casefold()
            )
