"""Check an archive's tokens offline, and work out what they prove."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from answerprobe.archive import WITHHOLDING
from answerprobe.errors import InputError
from answerprobe.lifecycle.entries import Timestamp
from answerprobe.lifecycle.state import Stamped, StudyState, archived_text, time_of, timing_text
from answerprobe.lifecycle.timestamps import CLOCK_TOLERANCE, require_extra, time_text
from answerprobe.terminal import counted, one_line

_UNPROVED = "rests on the author's clock alone"


@dataclass(kw_only=True)
class Dates:
    """What the tokens prove, under the roots that the reviewer trusts."""

    existed_by: dict[str, datetime] = field(default_factory=dict)
    """For each of "plan", "amendment 1" and so on, and "results", that a token covers whole."""
    contradictions: list[str] = field(default_factory=list)
    """Sentences on where the archive's own dates cannot be right."""
    unchecked: list[str] = field(default_factory=list)
    fields: list[tuple[str, str]] = field(default_factory=list)
    """All of it in words, each with a label."""


def check_dates(state: StudyState[Any], roots: Path | None) -> Dates:
    """Raise ArchiveError for a token that was changed, or is for another seal."""
    dates = Dates()
    trusted = _trusted(state, roots, dates) if state.timestamps or roots else []
    if not trusted:
        lack = "none was confirmed" if state.timestamps else "there is none"
        dates.fields = [("timestamps", f"{lack}, so every date {_UNPROVED}")]
        return dates
    dates.contradictions = list(_contradictions(state, trusted))
    for number in range(len(state.plans)):
        name = f"amendment {number}" if number else "plan"
        covering = (each for each in trusted if each.amendments >= number)
        if first := min(covering, key=lambda each: each.time, default=None):
            dates.existed_by[name] = first.time
        dates.fields.append((name, _plan_text(state, number, first)))
    dates.fields.append(("results", _results_text(state, trusted, dates)))
    return dates


def _trusted(state: StudyState[Any], roots: Path | None, dates: Dates) -> list[Stamped]:
    try:
        require_extra()
    except InputError as missing:
        if roots:
            raise
        dates.unchecked.append(f"No token was checked. {missing}")
        return []
    from answerprobe.lifecycle.timestamps.tokens import BadTokenError, Token, read_roots

    certificates, trusted, signers = read_roots(roots), [], Counter[tuple[str, bool]]()
    for each in state.timestamps:
        try:
            token = Token(state.archive.blob(each.token), each.seal)
            if token.time != each.time:
                raise BadTokenError("has another time than the entry states")
        except BadTokenError as fault:
            raise state.archive.damaged(f"the token in entry {each.entry} {fault}") from None
        if holds := token.leads_to(certificates):
            trusted.append(each)
        signers[
            f"{one_line(token.signer, 200)} (issuer: {one_line(token.issuer, 200)})", holds
        ] += 1
    source = f"a root in {roots}" if roots else "one of Mozilla's roots"
    for (signer, holds), count in signers.items():
        tokens = f"{counted(count, 'token')} signed by {signer}"
        if holds:
            dates.fields.append(("timestamps", f"{tokens}, under {source}"))
        else:
            dates.unchecked.append(
                f"Nothing is proved by {tokens}: no valid chain for timestamping leads from that "
                f"signer to {source}. If you trust the authority, get its root from the authority "
                "itself, never from the author, and give it with --roots."
            )
    return trusted


def _plan_text(state: StudyState[Any], number: int, first: Stamped | None) -> str:
    if first is None:
        return f"no trusted token covers it, so its date {_UNPROVED}"
    noun, text = state.RESULT, f"existed by {time_text(first.time)}"
    stated = state.amendments[number - 1].amendment.seen if number else 0
    if first.results_seen > stated:
        late = timing_text(first.results_seen, noun)
        return f"{text}. Its earliest token came only {late}, so none shows that it came first"
    # The author's own clock orders a token and a result that are close.
    token_at = max(first.archived_at, first.time - CLOCK_TOLERANCE)
    if (earlier := state.results_before(token_at)) > stated:
        dated = f"{counted(earlier, noun)} {'is' if earlier == 1 else 'are'} dated earlier"
        return f"{text}. But {dated}, so no token shows that it came first"
    return f"{text}, {archived_text(stated, noun)}"


def _results_text(state: StudyState[Any], trusted: list[Stamped], dates: Dates) -> str:
    total, newest = state.results_seen(), trusted[-1]
    if not total:
        return "there are none yet"
    kinds = (each.kind for each in state.archive.entries(state.archive.entry(newest.entry)))
    later = Counter(kind for kind in kinds if kind not in (Timestamp.KIND, WITHHOLDING))
    at = min(each.time for each in trusted if each.last_entry == newest.last_entry)
    results = counted(total, state.RESULT)
    if not later:
        dates.existed_by["results"] = at
        first = min(each.time for each in trusted if each.results_seen == total)
        rest = (
            "with every other entry" if first == at else f"and every later entry by {time_text(at)}"
        )
        return f"{results} existed by {time_text(first)}, {rest}"
    if not newest.results_seen:
        return f"no trusted token covers any, so their date {_UNPROVED}"
    listed = ", ".join(f"{count:,} {kind}" for kind, count in later.items())
    return (
        f"{newest.results_seen:,} of {results} existed by {time_text(at)}. No trusted token covers "
        f"the entries after that: {listed}"
    )


def _contradictions(state: StudyState[Any], trusted: list[Stamped]) -> Iterator[str]:
    """What a token covers is older than it, and its own entry and all after that are newer."""
    tokens, found = {each.entry: each for each in trusted}, dict[str, str]()
    latest_entry = 0, datetime.min.replace(tzinfo=UTC)
    latest_token: Stamped | None = None
    for entry in state.archive.entries():
        at = time_of(entry)
        if token := tokens.get(entry.seq):
            if latest_entry[1] - token.time > CLOCK_TOLERANCE:
                found.setdefault("late", _clash(*latest_entry, "existed by", token))
            if latest_token is None or token.time > latest_token.time:
                latest_token = token
        if latest_token and latest_token.time - at > CLOCK_TOLERANCE:
            found.setdefault("early", _clash(entry.seq, at, "was written after", latest_token))
        if at > latest_entry[1]:
            latest_entry = entry.seq, at
    yield from found.values()


def _clash(seq: int, at: datetime, relation: str, token: Stamped) -> str:
    return (
        f"The archive's own dates cannot be relied on. Entry {seq} is dated {time_text(at)}, but "
        f"the token in entry {token.entry} shows that it {relation} {time_text(token.time)}."
    )
