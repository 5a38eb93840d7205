"""Derive the status of links and the verdicts on support again, as far as a copy allows."""

from collections.abc import Iterator

from answerprobe.archive import Entry
from answerprobe.lifecycle.checker import Checker
from answerprobe.lifecycle.entries import payload_of
from answerprobe.lifecycle.state import Replay
from answerprobe.lifecycle.versions import LANGUAGES
from answerprobe.questions.scoring.versions import CLAIM_LIBRARIES
from answerprobe.questions.sources import VERSION, by_judge, by_rules, has_extra
from answerprobe.questions.sources.links import link_of
from answerprobe.questions.sources.reading import PageReader
from answerprobe.questions.sources.support import CitedAnswer
from answerprobe.questions.sources.text import software
from answerprobe.questions.state.pages import Page, PageReading, SupportEntry
from answerprobe.questions.state.study import QuestionState

_RULES = "pages"
_SUPPORT = (_RULES, "claims", LANGUAGES, "Unicode", *CLAIM_LIBRARIES)


def with_pages_checked(study: QuestionState, replay: Replay, checker: Checker) -> Replay:
    """Pass on the replay, checking each entry that is derived from a page."""
    with PageReader() as reader:
        checks = _Checks(study, checker, reader)
        for entry, payload in replay:
            if isinstance(payload, PageReading | SupportEntry) and not entry.withheld:
                with study.in_round(study.round_of(payload).number):
                    checks.check(entry, payload)
            yield entry, payload
    if study.blank and not any(state.withheld for _, state in study.ever_planned().values()):
        raise checker.fault(study.blank[0], "is withheld, and no answer is")


class _Checks:
    def __init__(self, study: QuestionState, checker: Checker, reader: PageReader) -> None:
        self._study, self._checker, self._reader = study, checker, reader

    def check(self, entry: Entry, payload: PageReading | SupportEntry) -> None:
        where = f"Entry {entry.seq} of {self._study.archive.path}"
        self._checker.admit({_RULES: payload.version}, {_RULES: VERSION}, where)
        if isinstance(payload, PageReading):
            self._check_reading(entry, payload)
        else:
            self._check_support(entry, payload)

    def _check_reading(self, entry: Entry, archived: PageReading) -> None:
        archive, checker = self._study.archive, self._checker
        if (made := self._study.round.pages.unread.get(archived.url)) is None:
            raise checker.fault(entry, "follows no page")
        page = payload_of(archive, made, Page)
        # Without the bytes, what they showed is taken as archived, and the status follows from it.
        link, cause = link_of(page, archived.notice)
        derived = archived.model_copy(update={"link": link, "cause": cause})
        if page.body is None:
            derived = derived.model_copy(update={"notice": None, "text": None})
        elif page.body in archive.omitted:
            pass
        elif not has_extra():
            checker.skip("The pages were not read again: pip install 'answerprobe[fetch]'")
        elif (again := self._reader.read(page, archive.blob(page.body))[0]) == archived:
            pass
        elif archived.software == software():
            derived = again
        elif again.model_copy(update={"software": archived.software}) != archived:
            checker.skip(f"Some pages read otherwise here than with {archived.software}.")
        checker.compare(
            entry,
            archived.payload(),
            derived.payload(),
            "the page",
            count_as="pages",
            rests_on=[_RULES],
            rules={_RULES: archived.version},
        )

    def _check_support(self, entry: Entry, archived: SupportEntry) -> None:
        state = self._study.slots.get(archived.slot)
        if not (answer := state and CitedAnswer.of(self._study, state)):
            raise self._checker.fault(entry, "is about no scored answer with a citation")
        if answer.has_texts:
            stated: object = archived.payload()
            derived: object = answer.entry().payload()
        else:
            stated, derived = _outline(archived), _by_passages(answer, archived)
        source = "the answer and its pages"
        rules = self._study.rules | {_RULES: archived.version}
        self._checker.compare(
            entry, stated, derived, source, count_as="support", rests_on=_SUPPORT, rules=rules
        )


def _outline(entry: SupportEntry) -> dict[str, object]:
    return {
        "verdicts": entry.verdicts,
        "pages": entry.pages,
        "citations": [(e.url, e.start, e.end, e.support) for e in entry.citations],
        "origins": [(e.fact, e.start, e.end, e.origin) for e in entry.origins],
    }


def _by_passages(answer: CitedAnswer, archived: SupportEntry) -> dict[str, object]:
    """Return the outline that follows if each page is no more than the passages quoted from it."""
    verdicts = {(each.url, each.start, each.end): each for each in archived.citations}
    origins = {(each.fact, each.start, each.end): each for each in archived.origins}

    def citations() -> Iterator[tuple[object, ...]]:
        for cited in answer.cited:
            support, stated = "unknown", verdicts.get((cited.url, cited.start, cited.end))
            text = "\n".join(stated.passages) if stated else ""
            if stated and stated.by == "judge":
                support = by_judge.judgment(answer.reply(cited) or "", text).support
            elif text and (found := by_rules.shown(answer.case, answer.claims_in(cited), text)):
                support = "supported" if found.same else "unsupported"
            yield cited.url, cited.start, cited.end, support

    def wrong_values() -> Iterator[tuple[object, ...]]:
        judged = {each.passages for each in archived.citations if each.support == "supported"}
        for claim in answer.wrong_claims():
            origin, stated = "unknown", origins.get((claim.fact, claim.start, claim.end))
            if stated and stated.origin == "page" and stated.passages in judged:
                origin = "page"
            elif stated and (
                found := by_rules.shown(answer.case, [claim], "\n".join(stated.passages))
            ):
                origin = "page" if found.same else "assistant"
            yield claim.fact, claim.start, claim.end, origin

    return {
        "verdicts": answer.verdicts,
        "pages": answer.pages,
        "citations": list(citations()),
        "origins": list(wrong_values()),
    }
