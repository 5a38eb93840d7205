"""Hold an answer's citations against their pages. Nothing here makes a call."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from answerprobe.lifecycle.entries import payload_of
from answerprobe.progress import tracked
from answerprobe.questions.claims import Claim
from answerprobe.questions.scorers.base import Case
from answerprobe.questions.scorers.by_rules import Rules
from answerprobe.questions.scoring.cases import archived_case
from answerprobe.questions.sources import VERSION, by_judge, by_rules
from answerprobe.questions.sources.by_judge import Judgment, SupportJudge
from answerprobe.questions.sources.passages import LONGEST_PAGE, selection
from answerprobe.questions.state.attempts import JudgeReading
from answerprobe.questions.state.citations import Citation, citations_of, support_of
from answerprobe.questions.state.pages import OriginVerdict, SupportEntry, SupportVerdict
from answerprobe.questions.state.slots import SlotState
from answerprobe.questions.state.study import QuestionState
from answerprobe.questions.state.verdicts import verdicts_at

_CONTEXT, _LONGEST_STATEMENT = 600, 5000
_PER_COMMIT = 500
_LINK = r"\[((?:[^\[\]\n]|\[\d{1,4}\]){0,500})\]\((?:[^\s()]|\([^\s()]{0,500}\)){1,4000}\)"
_MARKER = re.compile(rf"\s?\((?:{_LINK}[,; ]{{0,3}}){{1,20}}\)|\s?\[\d{{1,4}}\](?![(\]])")


@dataclass(frozen=True)
class Cited:
    """A statement, and a live page that it cites."""

    url: str
    start: int
    end: int
    text_hash: str | None


class CitedAnswer:
    def __init__(self, study: QuestionState, state: SlotState, citations: list[Citation]) -> None:
        assert state.score is not None
        self._study, self.state, self.verdicts = study, state, state.score.entry
        self._citations, self._judge = citations, SupportJudge.of(study.plan)
        self.pages = tuple(sorted({each.page.reading for each in citations if each.page}))
        self.cited = [
            Cited(each.url, *each.span, each.page.text)
            for each in citations
            if each.page and each.span and each.link == "live"
        ]

    @classmethod
    def of(cls, study: QuestionState, state: SlotState) -> "CitedAnswer | None":
        """Return None unless it is a scored observation with a citation."""
        citations = list(dict.fromkeys(citations_of(study, state).values())) if state.score else []
        return cls(study, state, citations) if citations else None

    @cached_property
    def case(self) -> Case:
        return archived_case(self._study.archive, self._study.scope, self.state)

    @property
    def has_texts(self) -> bool:
        omitted = self._study.archive.omitted
        return not any(each.page and each.page.text in omitted for each in self._citations)

    def entry(self) -> SupportEntry:
        verdicts = tuple(map(self._verdict, self.cited))
        return SupportEntry(
            slot=self.state.slot.id,
            version=VERSION,
            verdicts=self.verdicts,
            pages=self.pages,
            citations=verdicts,
            origins=tuple(self._origin(claim, verdicts) for claim in self.wrong_claims()),
        )

    def requests(self, *, retry_failed: bool) -> Iterator[tuple[str, Cited]]:
        """Yield what the judge has yet to be asked about, each with the name of its request."""
        for cited in self.cited:
            if self._may_be_judged(cited) and (name := self._request_name(cited)):
                if self.reply(cited) is None:
                    yield from [(name, cited)] if self._by_rules(cited) is None else []
                elif retry_failed and self._by_judge(cited).is_faulty:
                    yield name, cited

    def message(self, cited: Cited) -> str:
        return by_judge.message(
            self.case.question, *self._words(cited), self._text(cited.text_hash)
        )

    def reply(self, cited: Cited) -> str | None:
        entry = self._study.round.pages.replies.get(
            (self.state.slot.id, self._request_name(cited) or "")
        )
        if entry is None:
            return None
        return payload_of(self._study.archive, entry, JudgeReading).reading.text or ""

    def claims_in(self, cited: Cited) -> list[Claim]:
        """Return the statement's claims about registered facts."""
        return [each for each in self._claims if _is_within(each, cited.start, cited.end)]

    def wrong_claims(self) -> list[Claim]:
        """Return the incorrect claims whose statement has a citation."""
        return [c for c in self._claims if c.verdict == "incorrect" and self._citing(c)]

    @cached_property
    def _claims(self) -> list[Claim]:
        claims = verdicts_at(self._study.archive, self.verdicts).assessment.claims
        return [each for each in claims if each.fact and each.verdict != "unverifiable"]

    def _citing(self, claim: Claim) -> list[Citation]:
        return [each for each in self._citations if each.span and _is_within(claim, *each.span)]

    def _text(self, text_hash: str | None) -> str:
        return self._study.archive.blob(text_hash).decode() if text_hash else ""

    def _words(self, cited: Cited) -> tuple[str, str]:
        """Return what comes before the statement, and the statement, without their links."""
        answer = self.case.answer
        before = _plain(answer[max(0, cited.start - 10 * _CONTEXT) : cited.start])
        return before[-_CONTEXT:], _plain(answer[cited.start : cited.end])

    def _selection(self, cited: Cited) -> str:
        return selection(self._text(cited.text_hash), self._words(cited)[1], self.case.question)

    def _may_be_judged(self, cited: Cited) -> bool:
        return bool(cited.text_hash) and 0 < len(self._words(cited)[1]) <= _LONGEST_STATEMENT

    def _request_name(self, cited: Cited) -> str | None:
        before, statement = self._words(cited)
        judge, text_hash = self._judge, cited.text_hash or ""
        return judge.request_name(statement, before, text_hash) if judge else None

    def _verdict(self, cited: Cited) -> SupportVerdict:
        by: Literal["rule", "judge"] = "rule"
        if not cited.text_hash:
            found = Judgment("unknown", "the page has no text that can be read")
        elif not self._may_be_judged(cited):
            found = Judgment("unknown", "the statement is empty or too long")
        elif ruled := self._by_rules(cited):
            found = ruled
        else:
            found, by = self._by_judge(cited), "judge"
        return SupportVerdict(
            url=cited.url,
            start=cited.start,
            end=cited.end,
            support=found.support,
            by=None if found.support == "unknown" else by,
            passages=found.passages,
            reason=found.reason,
        )

    def _by_rules(self, cited: Cited) -> Judgment | None:
        claims = self.claims_in(cited)
        if not claims or not any(isinstance(e, Rules) for e in self._study.plan.chain.values()):
            return None
        text, strict = self._selection(cited), self._judge is not None
        if (found := by_rules.compared(self.case, claims, text, strict=strict)) is None:
            return None
        if not found.same:
            return Judgment("unsupported", "the page gives another value", found.passages)
        if by_rules.says_more(self.case, claims, self._words(cited)[1]):
            return None
        return Judgment("supported", "the page gives the same value", found.passages)

    def _by_judge(self, cited: Cited) -> Judgment:
        if self._judge is None:
            return Judgment("unknown", "the rules cannot tell, and the study has no judge")
        if (reply := self.reply(cited)) is None:
            return Judgment("unknown", "the judge has not replied yet")
        return by_judge.judgment(reply, self._text(cited.text_hash))

    def _origin(self, claim: Claim, verdicts: tuple[SupportVerdict, ...]) -> OriginVerdict:
        unknown = OriginVerdict(fact=claim.fact, start=claim.start, end=claim.end, origin="unknown")
        own = {each.url for each in self._citing(claim)}
        judged = {e.url: e for e in verdicts if _is_within(claim, e.start, e.end)}
        # A page that is cited for another statement may be the source as well.
        pages = {e.url: e for e in sorted(self._citations, key=lambda e: e.url not in own)}
        departure, is_certain = None, True
        for url, citation in pages.items():
            text = self._text(citation.page.text if citation.page else None)
            found = self._comparison(claim, text, judged.get(url)) if text else None
            if found:
                origin = "page" if found.same else "assistant"
                update = {"url": url, "passages": found.passages, "origin": origin}
                if found.same:
                    return unknown.model_copy(update=update)
                departure = departure or unknown.model_copy(update=update)
            # A page that could not be read may be the one that gave the value.
            if not text or (url in own and not found):
                is_certain = False
            elif is_certain and (not found or len(text) > LONGEST_PAGE):
                is_certain = not by_rules.may_give(self.case, claim, text)
        return departure if departure and is_certain else unknown

    def _comparison(
        self, claim: Claim, text: str, verdict: SupportVerdict | None
    ) -> by_rules.Comparison | None:
        """Hold one claim against a page. The rules never overrule the judge."""
        by_the_judge = verdict if verdict and verdict.by == "judge" else None
        if by_the_judge and by_the_judge.support == "supported":
            return by_rules.Comparison(True, by_the_judge.passages)
        statement = self.case.answer[verdict.start : verdict.end] if verdict else claim.quote
        text = selection(text, _plain(statement), self.case.question)
        strict = self._judge is not None and not by_the_judge
        found = by_rules.compared(self.case, [claim], text, strict=strict)
        return None if by_the_judge and found and found.same else found


def cited_answers(study: QuestionState) -> Iterator[CitedAnswer]:
    """Yield them by slot id, so that a budget that runs out favours no assistant."""
    slots = sorted(study.slots) if study.round.pages.read else []
    for slot in tracked("Checking citations", slots, len(slots)):
        if (answer := CitedAnswer.of(study, study.slots[slot])) and answer.has_texts:
            yield answer


def check_citations(study: QuestionState) -> None:
    """Archive a check of each answer whose claims, pages or judge's replies are new."""
    for round in study.each_round():
        if round.pages.read:
            _check_round(study)


def _check_round(study: QuestionState) -> None:
    drafts = []
    newest: dict[str, int] = {}
    for (slot, _), entry in study.round.pages.replies.items():
        newest[slot] = max(entry, newest.get(slot, 0))
    for answer in cited_answers(study):
        state, checked = answer.state, support_of(study, answer.state)
        made_at = study.round.pages.support.get(state.score.entry, 0) if state.score else 0
        if not checked or checked.pages != answer.pages or newest.get(state.slot.id, 0) > made_at:
            drafts.append(answer.entry().draft())
        if len(drafts) == _PER_COMMIT:
            study.append(drafts)
            drafts = []
    if drafts:
        study.append(drafts)


def _is_within(claim: Claim, start: int, end: int) -> bool:
    return claim.start < end and start < claim.end


def _plain(text: str) -> str:
    """Drop citation markers, and keep only the label of a link inside a sentence."""
    return re.sub(_LINK, _label, _MARKER.sub("", text)).strip()


def _label(link: re.Match[str]) -> str:
    return "" if link[1].strip("[]").isdigit() else link[1]
