"""Who is more accurate, and how sure that is. Only a clear comparison puts anyone ahead."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence

from answerprobe.questions.findings.figures import Comparison, Side
from answerprobe.questions.findings.model import AssistantFindings, StudyFindings
from answerprobe.questions.findings.names import language_name
from answerprobe.questions.report.wording import (
    MOST_NAMES,
    few,
    labels_of,
    points,
    quoted,
    span_text,
)
from answerprobe.rendering.wording import between, fraction, joined, percent, spaced
from answerprobe.stats import FEW_CLUSTERS, Rate
from answerprobe.stats.corrected import CorrectedRate
from answerprobe.terminal import counted

_MOST_SENTENCES = 3
_LIKE_COVERAGE = 0.9
_FACTS = "of the facts asked for"


class Standings:
    """The sentences of a study in which some answer was asked for a fact."""

    def __init__(self, findings: StudyFindings) -> None:
        self._findings, self._labels = findings, labels_of(findings)
        every = findings.assistants.values()
        self._rated = [each for each in every if each.asked.total]
        self._pairs = [each for each in findings.comparisons if each.kind != "languages"]
        self._only_pair = self._pairs[0] if self._pairs and len(self._rated) == 2 else None

    def who(self) -> Iterator[str]:
        if any(each.exploratory for each in self._findings.comparisons):
            yield from self._primary_first()
        elif self._only_pair:
            yield f"{self._finding(self._only_pair, 'There')}."
        elif self._pairs:
            yield from self._among_many()
        if len(self._labels) > 1 and not self._pairs:
            yield "The study cannot say, as no question has a scored answer from two assistants."
        yield from self._paired_rates(self._only_pair) if self._only_pair else self._rates()
        if len(self._rated) > 1 and any(map(_corrected, self._rated)):
            yield "Figures that are not marked as corrected are as scored, and can differ."
        if idle := [id for id, each in self._findings.assistants.items() if not each.asked.total]:
            yield f"There is no scored answer from {self._names(idle)}."
        yield from self._on_accuracy()

    def how_sure(self) -> Iterator[str]:
        if self._only_pair:
            yield from self._on_the_gap(self._only_pair)
        elif self._pairs:
            primary = [each for each in self._findings.comparisons if not each.exploratory]
            if len(primary) == 1 < len(self._findings.comparisons):
                yield from self._on_the_gap(primary[0], "The primary comparison's gap")
            yield from self._on_the_gaps()
        elif len(self._rated) == 1:
            yield from self._on_one_rate(self._rated[0])
        else:
            yield "Each rate stands with its 95% interval."
        if len(self._rated) > 1 and any(e.undecided and not _corrected(e) for e in self._rated):
            yield "An undecided fact counts as not correct, so the true rates may be higher."
        yield from self._on_appearances()
        if all(each.asked.clusters < FEW_CLUSTERS for each in self._rated):
            most = max((each.asked for each in self._rated), key=lambda rate: rate.clusters)
            unit = "independent question" if most.unit == "question" else most.unit
            yield f"With only {counted(most.clusters, unit)}, the intervals are rough."

    def _finding(self, pair: Comparison, there: str = "there") -> str:
        first, second = map(self._side, _by_rate(pair))
        if pair.clear:
            return f"{first} is clearly ahead of {second}"
        first, second = self._side(pair.first), self._side(pair.second)
        why = ", because too many facts have no verdict" if pair.hangs_on else ""
        return f"{there} is no clear difference between {first} and {second}{why}"

    def _side(self, side: Side) -> str:
        name = self._labels[side.assistant]
        return f"{name} in {language_name(side.language)}" if side.language else name

    def _primary_first(self) -> Iterator[str]:
        """No exploratory finding may stand before, or in place of, a registered one."""
        primary = [each for each in self._findings.comparisons if not each.exploratory]
        named = sorted(primary, key=lambda each: not each.clear)[:_MOST_SENTENCES]
        if len(primary) > len(named):
            clear = sum(each.clear for each in primary)
            yield f"Of the {len(primary):,} primary comparisons, the gap is clear in {clear:,}."
        if named:
            which = "the primary comparison" if len(primary) == 1 else "the primary comparisons"
            which = "the first of them" if len(primary) > len(named) else which
            yield f"In {which}, {'; '.join(map(self._finding, named))}."
        else:
            yield "The primary comparisons lack the answers to be made."
        if others := [each for each in self._pairs if each.exploratory]:
            found = "; ".join(self._leads(others)) or "no gap between assistants is clear"
            yield f"In the other comparisons, which are only exploratory, {found}."

    def _among_many(self) -> Iterator[str]:
        behind = _behind(self._pairs)
        if not behind:
            yield "There is no clear difference between any two of them."
            return
        for id, own in behind.items():
            if len(own) == len(self._rated) - 1:
                rest = "both others" if len(own) == 2 else f"all {len(own):,} others"
                which = "" if len(self._rated) == len(self._labels) else " that have answers"
                yield f"{self._labels[id]} is clearly ahead of {rest}{which}."
                others = [each for each in self._pairs if each.ahead and each.ahead.assistant != id]
                leads = "; ".join(self._leads(others))
                yield f"Among those, {leads or 'no difference is clear'}."
                return
        yield "No assistant is clearly ahead of all the others."
        yield f"{'; '.join(self._leads(self._pairs))}."

    def _leads(self, pairs: Sequence[Comparison]) -> Iterator[str]:
        """Those that are ahead of the same others share a clause. The most leads come first."""
        alike: dict[frozenset[str], list[str]] = defaultdict(list)
        for id, own in _behind(pairs).items():
            alike[frozenset(own)].append(id)
        groups = sorted(alike.items(), key=lambda group: -len(group[0]))
        for others, ids in groups[:_MOST_SENTENCES]:
            verb = "is" if len(ids) == 1 else "are each"
            behind = f"{len(others):,} others" if len(others) > MOST_NAMES else self._names(others)
            yield f"{self._names(ids)} {verb} clearly ahead of {behind}"
        if more := sum(len(ids) for _, ids in groups[_MOST_SENTENCES:]):
            yield f"{more:,} more {'is' if more == 1 else 'are'} clearly ahead of at least one"

    def _names(self, ids: Collection[str]) -> str:
        return few([label for id, label in self._labels.items() if id in ids])

    def _rates(self) -> Iterator[str]:
        """Corrected rates and scored ones are never set in one list, nor are partial ones."""
        partial = self._partial()
        listed = [each for each in self._rated if each.id not in partial]
        corrected = {e.id: rate.value for e in listed if (rate := _corrected(e))}
        scored = {e.id: e.asked.value or 0 for e in listed if e.id not in corrected}
        if corrected:
            yield f"As corrected by the review, {self._stated(corrected)}."
        if scored:
            words = self._stated(scored)
            if len(self._rated) == 1:
                words += f" ({fraction(self._rated[0].asked)})"
            yield f"As scored, and not corrected, {words}." if corrected else f"{words}."
        if len(self._rated) == len(corrected) == 1:
            yield f"Before that correction it was {percent(self._rated[0].asked.value or 0)}."
        if partial:
            own = [self._partial_rate(self._findings.assistants[id]) for id in partial[:MOST_NAMES]]
            if more := len(partial) - len(own):
                own.append(f"and {more:,} more")
            yield f"Listed apart, as answers are missing: {'; '.join(own)}."

    def _partial(self) -> list[str]:
        """Return those with far fewer answers, or that only look better for lacking some."""
        every, fullest = self._findings.assistants, max(map(_coverage, self._rated))
        ids = {each.id for each in self._rated if _coverage(each) < _LIKE_COVERAGE * fullest}
        for pair in self._pairs:
            ahead, behind = (every[side.assistant] for side in _by_rate(pair))
            high, low = (self._shown(each.id, pair).value or 0 for each in (behind, ahead))
            is_reversed = high > low and (pair.corrected or pair.difference).value != 0
            if is_reversed and _coverage(behind) < _coverage(ahead):
                ids.add(behind.id)
        return [id for id in every if id in ids]

    def _partial_rate(self, each: AssistantFindings) -> str:
        rate = percent((_corrected(each) or each.asked).value or 0)
        if any(map(_corrected, self._rated)):
            rate += " as corrected" if _corrected(each) else " as scored"
        unit = "question" if self._findings.repeats == 1 else "planned answer"
        scored, planned = each.slots.observed - each.unscored, counted(each.slots.planned, unit)
        return f"{self._labels[each.id]} {rate}, on only {scored:,} of {planned}"

    def _stated(self, rates: dict[str, float]) -> str:
        least, most = percent(min(rates.values())), percent(max(rates.values()))
        if least == most and len(rates) > 1:
            return f"{self._names(rates)} each correctly stated {least} {_FACTS}"
        if len(rates) > MOST_NAMES:
            return f"{len(rates):,} assistants correctly stated from {least} to {most} {_FACTS}"
        first, *rest = sorted(rates, key=lambda id: -rates[id])
        opening = f"{self._labels[first]} correctly stated {percent(rates[first])} {_FACTS}"
        others = joined([f"{self._labels[id]} {percent(rates[id])}" for id in rest])
        return f"{opening}, {'and ' if len(rest) == 1 else ''}{others}" if rest else opening

    def _paired_rates(self, pair: Comparison) -> Iterator[str]:
        """Lead with the figures that decide, and explain any others that the tables show."""
        found, ids = (
            pair.corrected or pair.difference,
            (pair.first.assistant, pair.second.assistant),
        )
        paired = dict(zip(ids, (found.first, found.second), strict=True))
        whole = {id: self._shown(id, pair).value or 0 for id in ids}
        how = "As corrected by the review, " if pair.corrected else ""
        if not how and any(map(_corrected, self._rated)):
            how = "As scored, since the review does not correct this comparison, "
        elif not how and pair.hangs_on:
            how = "On the verdicts as they stand, "
        yield f"{how}{self._stated(paired)}."
        if any(percent(paired[id]) != percent(whole[id]) for id in ids):
            shown = [percent(whole[id]) for id in sorted(ids, key=lambda id: -paired[id])]
            yield (
                f"That is on the {counted(found.pairs, 'question')} that both answered, each "
                f"counting once. Over all of their answers, as below, it is {joined(shown)}."
            )

    def _shown(self, id: str, pair: Comparison) -> Rate | CorrectedRate:
        """Return an assistant's own rate, by the verdicts that decide `pair`."""
        each = self._findings.assistants[id]
        return (_corrected(each) if pair.corrected else None) or each.asked

    def _clear(self) -> Iterator[tuple[Comparison, str, str]]:
        for pair in (each for each in self._pairs if each.clear):
            ahead, behind = _by_rate(pair)
            yield pair, ahead.assistant, behind.assistant

    def _on_accuracy(self) -> Iterator[str]:
        every = self._findings.assistants
        for pair, ahead, behind in self._clear():
            high, low = every[behind].accuracy.value, every[ahead].accuracy.value
            if high is not None and low is not None and high >= low and not pair.corrected:
                yield (
                    f"{self._labels[behind]} is no lower than {self._labels[ahead]} on "
                    f"{quoted('accuracy')}, but that rate ignores the facts it gave no value for."
                )
                return

    def _on_one_rate(self, each: AssistantFindings) -> Iterator[str]:
        rate = _corrected(each) or each.asked
        yield f"The 95% interval runs from {between(rate.low or 0, rate.high or 0)}."
        span = each.asked_span
        if span and span.low != span.high and not _corrected(each):
            yield (
                "Undecided and missing answers could put the rate itself anywhere from "
                f"{span_text(span)}."
            )

    def _on_the_gap(self, pair: Comparison, subject: str = "The gap") -> Iterator[str]:
        found = pair.corrected or pair.difference
        low, high = (found.low, found.high) if found.value >= 0 else (-found.high, -found.low)
        gap = f"{abs(found.value) * 100:.1f}" if found.value else "0"
        yield (
            f"{subject} is {gap} percentage points over {counted(found.pairs, 'question')}, with "
            f"a 95% interval of {points(low)} to {points(high)}."
        )
        if pair.clear:
            yield "That is too large to put down to chance."
        elif pair.hangs_on:
            facts = joined([f"{n:,} {spaced(why)}" for why, n in pair.hangs_on.items()])
            yield f"But it hangs on facts that have no verdict ({facts}), which could overturn it."
        else:
            if low > 0 and found.p < pair.p_holm:
                yield "Allowing for the study's other comparisons, the test cannot rule out chance."
            elif found.value:
                yield "The test cannot rule out chance."
            yield "This does not show that the two are equal."

    def _on_the_gaps(self) -> Iterator[str]:
        clear, pairs = sum(each.clear for each in self._pairs), len(self._pairs)
        some = f"{clear:,}" if clear else "none"
        yield (
            f"The gap is clear for {some} of the {counted(pairs, 'pair')} of assistants. Clear "
            "means too large to put down to chance, allowing for the number of comparisons."
        )
        if unsure := sum(bool(each.hangs_on) for each in self._pairs):
            yield (
                f"For {counted(unsure, 'pair')} it is not clear because undecided or missing "
                "answers could overturn it."
            )
        if clear < pairs:
            yield "A pair without a clear gap need not be equal."

    def _on_appearances(self) -> Iterator[str]:
        """Explain where the rates of a clear pair look as if it were not."""
        rates = [(self._shown(a, pair), self._shown(b, pair)) for pair, a, b in self._clear()]
        if any((behind.high or 0) >= (ahead.low or 0) for ahead, behind in rates):
            yield (
                "A gap can be clear although the two intervals below overlap, because the "
                "assistants are compared question by question."
            )
        if not self._only_pair and any((b.value or 0) >= (a.value or 0) for a, b in rates):
            yield (
                "The one ahead need not have the higher rate overall, as a pair is compared on "
                "the questions that both answered, each counting once."
            )


def _corrected(each: AssistantFindings) -> CorrectedRate | None:
    return each.corrected.asked if each.corrected else None


def _coverage(each: AssistantFindings) -> float:
    return (each.slots.observed - each.unscored) / each.slots.planned


def _by_rate(pair: Comparison) -> tuple[Side, Side]:
    found = pair.corrected or pair.difference
    return (pair.first, pair.second) if found.value >= 0 else (pair.second, pair.first)


def _behind(pairs: Sequence[Comparison]) -> dict[str, set[str]]:
    """Return, for each assistant that is clearly ahead of any, those that are behind it."""
    behind = defaultdict(set)
    for ahead, other in (_by_rate(each) for each in pairs if each.clear):
        behind[ahead.assistant].add(other.assistant)
    return behind
