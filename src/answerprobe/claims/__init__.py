"""The rules that find the claims in an answer and check them against facts."""

from answerprobe.claims.check import check_answer
from answerprobe.claims.facts import canonical_fact, fact_problems
from answerprobe.claims.reading.language import covers
from answerprobe.claims.results import with_claims

VERSION = "1"
"""Archived with every verdict. It changes whenever a released rule does."""

__all__ = ["VERSION", "canonical_fact", "check_answer", "covers", "fact_problems", "with_claims"]
