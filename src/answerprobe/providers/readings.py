"""Readings: what the bytes of an attempt say."""

import re
from decimal import Decimal
from typing import Literal

from answerprobe.records import Record

_OPENAI_TAG = re.compile(r"(?<=[?&])utm_source=openai&|[?&]utm_source=openai(?=#|$)")


class Usage(Record):
    """What the provider says an attempt used. None is unknown, not zero."""

    input_tokens: int | None = None
    output_tokens: int | None = None
    """Reasoning included, since it is billed as output."""
    searches: int | None = None
    cost: Decimal | None = None
    """US dollars, where the provider states them."""


class Source(Record):
    """A page behind an answer. A cited one appears once for each statement it supports."""

    url: str
    """As the provider returned it."""
    page: str | None = None
    """A form of the URL, or of a redirect's target, for comparing. None if a link hides it."""
    domain: str | None = None
    """The registrable domain."""
    title: str | None = None
    start: int | None = None
    end: int | None = None
    """`text[start:end]` is the supported statement, in code points. None if that is unknown."""


def distinct_url(url: str) -> str:
    """Drop the tag that OpenAI adds to some mentions of a URL and not to others."""
    return _OPENAI_TAG.sub("", url)


class Reading(Record):
    """An attempt's outcome and content, derived from its archived bytes alone."""

    outcome: Literal["observed", "refused", "truncated", "timed_out", "failed"]
    reason: str | None = None
    """Why the attempt is no observation."""
    model: str | None = None
    text: str | None = None
    """Only an observation has one, so that nothing else can be scored by accident."""
    excluded_text: str | None = None
    """What a refused or cut-off reply said."""
    searched: bool | None = None
    """Whether a search or fetch was seen to run. None when the API does not tell."""
    queries: tuple[str, ...] = ()
    search_errors: tuple[str, ...] = ()
    cited: tuple[Source, ...] = ()
    citations_hidden: Literal[True] | None = None
    """The model used pages, but was not told to cite them and did not. That is no zero."""
    retrieved: tuple[Source, ...] | None = None
    """Pages fetched and not cited. None when the API hides its fetches."""
    usage: Usage | None = None


SETTLING = frozenset({"observed", "refused", "truncated"})
"""A call with one of these outcomes is never made again."""
