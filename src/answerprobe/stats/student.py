"""Student's t distribution, in the few lines that spare users an install of SciPy."""

import math
from functools import cache


@cache
def t_critical(level: float, df: int) -> float:
    """Return the t for which P(|T| < t) is `level`."""
    low, high = 0.0, math.pi / 2
    for _ in range(50):
        angle = (low + high) / 2
        low, high = (angle, high) if _central(angle, df) < level else (low, angle)
    # Sines differ between platforms in their last digits; what follows from here does not.
    return round(math.sqrt(df) * math.tan(low), 6)


def t_tails(t: float, df: int) -> float:
    """Return P(|T| > |t|), to about twelve decimal places."""
    return max(0.0, 1 - _central(math.atan(abs(t) / math.sqrt(df)), df))


def _central(angle: float, df: int) -> float:
    """Return P(|T| < sqrt(df) tan(angle)), which is a finite series for a whole `df`."""
    odd = df % 2
    cosine = math.cos(angle)
    term, series = cosine if odd else 1.0, 0.0
    for power in range(odd, df - 1, 2):
        series += term
        term *= cosine * cosine * (power + 1) / (power + 2)
    series *= math.sin(angle)
    return 2 / math.pi * (angle + series) if odd else series
