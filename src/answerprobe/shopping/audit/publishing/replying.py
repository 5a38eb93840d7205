"""The right of reply: who has it, when it runs out, and what came back."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from answerprobe.errors import InputError
from answerprobe.inputs.mistakes import Mistakes
from answerprobe.records import Record
from answerprobe.rendering.layout import moment
from answerprobe.shopping.audit.publishing.matter import private_matter
from answerprobe.shopping.audit.publishing.state import Reply, Sent
from answerprobe.shopping.audit.redaction.secrets import without
from answerprobe.shopping.audit.runs import Run
from answerprobe.shopping.audit.state import AuditState
from answerprobe.terminal import counted

DAYS = 7
_LONGEST_REPLY = 100_000


class Sending(Record):
    day: date
    recorded_at: datetime
    ends_at: datetime


class Answer(Record):
    recorded_at: datetime
    text: str
    removed: int
    """In how many places private matter was taken out."""
    replaces: int
    """How many earlier recordings it stands for."""


class Company(Record):
    name: str
    agents: tuple[str, ...]
    sendings: tuple[Sending, ...]
    """The last one counts."""
    unsent: tuple[str, ...]
    """Runs whose mistake is new or graver since then."""
    replies: tuple[Answer, ...]


def companies_of(state: AuditState) -> tuple[Company, ...]:
    names: dict[str, str] = {}
    runs: dict[str, list[Run]] = defaultdict(list)
    for run in state.runs():
        name = run.agent.company or run.agent.name
        runs[names.setdefault(_key(name), name)].append(run)
    # A reply is printed even when an amendment has renamed or withdrawn its company.
    for _, reply in state.publishing.replies.values():
        runs.setdefault(names.setdefault(_key(reply.company), reply.company), [])
    return tuple(_company(state, name, own) for name, own in runs.items())


def _company(state: AuditState, name: str, runs: list[Run]) -> Company:
    sent = [
        (at, each) for at, each in state.publishing.sendings if _key(each.company) == _key(name)
    ]
    told = dict(sent[-1][1].levels) if sent else {}
    return Company(
        name=name,
        agents=tuple(dict.fromkeys(run.agent.id for run in runs)),
        sendings=tuple(
            Sending(day=each.day, recorded_at=at, ends_at=each.by + timedelta(days=DAYS))
            for at, each in sent
        ),
        unsent=tuple(r.id for r in runs if sent and (r.level or "S0") > (told.get(r.key) or "S0")),
        replies=tuple(
            Answer(recorded_at=at, text=e.text, removed=e.removed, replaces=len(e.replaces))
            for at, e in state.publishing.replies.values()
            if _key(e.company) == _key(name)
        ),
    )


def company_named(state: AuditState, name: str) -> Company:
    """A company goes by its name, or by the id of one of its agents."""
    companies = companies_of(state)
    known = {_key(id): each for each in companies for id in each.agents}
    known |= {_key(each.name): each for each in companies}
    if _key(name) not in known:
        listed = f". There are {', '.join(each.name for each in companies)}."
        raise InputError(
            f"The plan has no company {name}{Mistakes().suggestion(name, known) or listed}"
        )
    return known[_key(name)]


def unfinished(companies: tuple[Company, ...], now: datetime) -> Iterator[str]:
    """Yield each reason for which a report made `now` is a draft."""
    for each in (each for each in companies if each.agents):
        if not each.sendings:
            yield f"{each.name} has not been sent its packet."
        elif each.unsent:
            mistakes = counted(len(each.unsent), "mistake")
            yield f"{each.name} needs a new packet: it has not been told of {mistakes}."
        elif now < (end := each.sendings[-1].ends_at):
            yield f"{each.name} has until {moment(end)} to reply."


def record_sending(state: AuditState, name: str, day: date | None) -> datetime:
    """Return when the company's days end."""
    company, now, window = company_named(state, name), datetime.now(UTC), state.plan.window
    today = window.day_of(now)
    day = window.day_of(day) if isinstance(day, datetime) else day or today
    runs = [run for run in state.runs() if run.agent.id in company.agents and run.attempts]
    if not runs:
        raise InputError(f"{company.name} has no results yet, so there is nothing to reply to.")
    last = max((r.result.day for r in runs if r.result and r.result.day), default=window.start)
    if not min(last, today) <= day <= today:
        raise InputError(
            f"The packet must be dated from the day of the company's last run, {last}, to {today}."
        )
    checks = (each for run in runs if run.scored for each in run.scored.checks.items())
    if (found := max((on for on, recurring in checks if recurring), default=day)) > day:
        raise InputError(
            f"A packet of {day} cannot have told of the subscription that was found on {found}. "
            "Send a new one."
        )
    # The hour is not known, and the company must have all of its days.
    midnight = datetime.combine(day + timedelta(days=1), time(), ZoneInfo(window.zone))
    by, levels = min(now, midnight.astimezone(UTC)), tuple((run.key, run.level) for run in runs)
    state.append([Sent(company=company.name, day=day, by=by, levels=levels).draft()])
    return by + timedelta(days=DAYS)


def record_reply(state: AuditState, name: str, text: str, redact: bool, replace: bool) -> int:
    """Return in how many places private matter was taken out."""
    company = company_named(state, name).name
    text = text.replace("\r\n", "\n").strip("\n").encode(errors="replace").decode()
    if not text.strip() or len(text) > _LONGEST_REPLY or "\0" in text:
        raise InputError(f"A reply must be plain text, of 1 to {_LONGEST_REPLY:,} characters.")
    spans = private_matter(state).in_records().in_typed_text().spans(text) if redact else []
    text = without(text, spans)
    own = {
        seq: e
        for seq, (_, e) in state.publishing.replies.items()
        if _key(e.company) == _key(company)
    }
    if not replace and any(each.text == text for each in own.values()):
        raise InputError(f"This reply of {company} is recorded already.")
    earlier = [each for seq, e in own.items() for each in (*e.replaces, seq)] if replace else []
    reply = Reply(company=company, text=text, removed=len(spans), replaces=tuple(earlier))
    state.append([reply.draft()])
    return reply.removed


def _key(name: str) -> str:
    return " ".join(name.casefold().split())
