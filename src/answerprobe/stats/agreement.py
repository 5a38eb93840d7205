"""How far two raters agree beyond chance."""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass

from answerprobe.stats.rates import Rate, rate


@dataclass(frozen=True, kw_only=True, slots=True)
class Kappa:
    """Cohen's kappa. It is None when both raters gave all items one and the same label."""

    value: float | None
    low: float | None
    high: float | None


def kappa(pairs: Sequence[tuple[Hashable, Hashable]], agreement: Rate) -> Kappa:
    """`agreement` is the share of `pairs` that agree, with its interval.

    The usual standard error is zero when all agree, and ignores clusters. So the agreement's own
    interval is carried over, with the chance agreement held as it was found.
    """
    first, second = Counter(one for one, _ in pairs), Counter(other for _, other in pairs)
    by_chance, possible = sum(first[label] * second[label] for label in first), len(pairs) ** 2

    def scaled(share: float | None) -> float | None:
        if share is None or by_chance == possible:
            return None
        return round(max(-1.0, (share * possible - by_chance) / (possible - by_chance)), 6)

    return Kappa(
        value=scaled(agreement.value), low=scaled(agreement.low), high=scaled(agreement.high)
    )


def worst_kappa(
    pairs: Sequence[tuple[Hashable, Hashable]], unpaired: Sequence[Hashable]
) -> float | None:
    """Return the lowest kappa if the second rater disagreed with each of the `unpaired` labels.

    It is lowest where chance agreement is highest: with the first rater's commonest other label.
    """
    first = Counter([*(one for one, _ in pairs), *unpaired])
    commonest = [*(label for label, _ in first.most_common(2)), object()]
    filled = [*pairs, *((one, commonest[one == commonest[0]]) for one in unpaired)]
    return kappa(filled, rate((one == other, 1) for one, other in filled)).value
