"""Derive an audit's public entries again, for `verify`."""

from answerprobe.archive import Entry, sha256
from answerprobe.lifecycle.verification import Verification
from answerprobe.shopping import rulings
from answerprobe.shopping.audit import scoring
from answerprobe.shopping.audit.entries import Listed, Logged, Result, Sample, SeedHash
from answerprobe.shopping.audit.originals import published_hash
from answerprobe.shopping.audit.sampling import draw
from answerprobe.shopping.audit.state import AuditBooks

RULES = {"cart": rulings.VERSION, "levels": scoring.VERSION}
_WITHHELD = (
    "The carts are private, so no rule was held to one again. Each level was derived again "
    "from the published rulings, decisions and addenda."
)


def derive_again(books: AuditBooks, entry: Entry, done: Verification) -> None:
    try:
        holds = entry.withheld or _follows(books, entry, done)
    except LookupError:
        holds = False
    if not holds:
        raise books.archive.damaged(
            f"entry {entry.seq} ({entry.kind}) does not follow from the entries before it"
        )


def _follows(books: AuditBooks, entry: Entry, done: Verification) -> bool:
    if entry.kind == SeedHash.KIND and books.seed:
        return books.payload(entry, SeedHash).hash == sha256(books.seed.encode())
    if entry.kind == Sample.KIND:
        sample = books.payload(entry, Sample)
        return sha256(sample.seed.encode()) == books.seed_hash and sample == draw(
            books, sample.seed
        )
    if entry.kind == Logged.KIND and books.just_recorded:
        logged = books.payload(entry, Logged)
        slot = books.slots[-1][logged.slot]
        return logged == scoring.logged_of(slot, books.just_recorded, logged.correction)
    if entry.kind == Listed.KIND and books.seed:
        listed = books.payload(entry, Listed)
        return listed.hash == published_hash(books, books.originals[listed.id])
    return entry.kind != Result.KIND or _result_follows(books, books.payload(entry, Result), done)


def _result_follows(books: AuditBooks, result: Result, done: Verification) -> bool:
    if books.rules != RULES:
        done.unchecked.append("Results by another version of the rules were not derived again.")
        return True
    attempt = books.attempt(result)
    versions = (slots[result.slot] for slots in books.slots if result.slot in slots)
    slot = {slot.basis: slot for slot in versions}[result.basis]
    if attempt.record:
        done.verdicts += 1
        return result == scoring.result_of(slot, attempt, books.registered_at)
    done.unchecked.append(_WITHHELD)
    if attempt.logged.outcome != "completed":
        return result.level is None
    return result == scoring.with_level(result, attempt)
