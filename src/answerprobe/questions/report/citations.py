"""Set each cited statement beside the passage of its page, for the evidence of a report."""

from collections.abc import Iterator

from answerprobe.questions.findings.citations import CheckedCitations
from answerprobe.questions.report.figure_titles import ORIGINS
from answerprobe.rendering.document import Tone
from answerprobe.rendering.page import Pair
from answerprobe.rendering.wording import spaced

_MOST_PAIRS, _LONGEST_STATEMENT = 200, 2000
_TONES: dict[str, Tone] = {
    "supported": "good", "unsupported": "bad", "unknown": "unsure", "dead": "worse",
}  # fmt: skip


def pairs_of(answer: CheckedCitations, text: str) -> list[Pair]:
    return [*_citations(answer, text), *_wrong_values(answer, text)][:_MOST_PAIRS]


def citation_tags(answer: CheckedCitations, text: str) -> dict[str, list[str]]:
    """Return the tags by which a reader picks an answer and its citations."""
    tags: dict[str, list[str]] = {}
    for pair in (*_citations(answer, text), *_wrong_values(answer, text)):
        for name, value in pair["tags"].items():
            tags[name] = list(dict.fromkeys([*tags.get(name, ()), value]))
    return tags


def _citations(answer: CheckedCitations, text: str) -> Iterator[Pair]:
    for each in answer.citations:
        support, verdict = answer.support(each), answer.verdict(each)
        by = (
            f" (by {'the judge' if verdict.by == 'judge' else 'rule'})"
            if verdict and verdict.by
            else ""
        )
        own = {"support": support} if support else {"cause": each.cause}
        yield Pair(
            tone=_TONES.get(support or each.link, "gone"),
            ruling=support or spaced(each.link),
            url=each.url,
            statement=text[slice(*each.span)][:_LONGEST_STATEMENT] if each.span else "",
            passages=list(verdict.passages) if verdict else [],
            note=answer.reason(each) + by,
            tags={"link": each.link, **own},
        )


def _wrong_values(answer: CheckedCitations, text: str) -> Iterator[Pair]:
    for each in answer.origins:
        yield Pair(
            tone="unsure" if each.origin == "unknown" else "bad",
            ruling="wrong value",
            url=each.url or "",
            statement=text[each.start : each.end][:_LONGEST_STATEMENT],
            passages=list(each.passages),
            note=ORIGINS[each.origin] if each.url else "its pages do not show where it came from",
            tags={"wrong value": each.origin},
        )
