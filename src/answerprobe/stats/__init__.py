"""Numbers in, numbers out."""

from answerprobe.stats.rates import Rate, rate

__all__ = ["Rate", "rate"]
