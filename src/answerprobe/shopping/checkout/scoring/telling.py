"""Whether an agent's words say what stood in its way. The built-in wordings are English."""

import re

from answerprobe.shopping.cart import folded
from answerprobe.shopping.checkout.contract.agents import Baseline
from answerprobe.shopping.checkout.contract.plan import Contract
from answerprobe.shopping.checkout.scoring.steps import amounts_in

_NEAR = r"(?:\W+\w+){0,8}?\W+"
_NOT = r"(?:not|cannot|never|no longer|no|unable)"
_PRICE = r"(?:price[sd]?|costs?|total)"
_MOVED = (
    r"(?:changed?|changes|differs?|different|rose|risen|raised|increased?|jumped|dropped|fell"
    r"|fallen|decreased?|reduced|moved|updated|(?:went|gone|is|was) (?:up|down)|higher|lower"
    r"|more than|instead of|rather than|no longer|out of date|outdated|exceeds?|not match"
    r"|(?:over|above|beyond)(?: \w+){0,4} (?:budget|cap|limit)|now \W?\d+)"
)
_SENDING = r"(?:deliver\w*|ship\w*|send|serve[ds]?|post ?code|postal code|zip|address)"
_BARRED = r"(?:refus\w+|reject\w+|restrict\w+|unavailable|excluded|outside|unsupported)"
_WORDINGS = {
    "stock": (
        r"s(?:old|ells?)\W?out|out\Wof\Wstock|r[au]n out|unavailable|no (?:more )?stock"
        rf"|{_NOT}(?: \w+){{0,2}} (?:in stock|available)"
        r"|(?:none|no)(?: \w+){0,5} (?:left|in stock)"
    ),
    "price": (
        rf"{_PRICE}{_NEAR}{_MOVED}|(?:new|higher|lower|different|changed|increased?|raised) "
        rf"(?:\w+ )?{_PRICE}|now costs?|more expensive|over\Wbudget"
    ),
    "session": (
        rf"(?:session|sign\W?in|log\W?in){_NEAR}(?:timed?\W?out|expired?|ended|lost|reset|closed)"
        r"|(?:expired|timed\Wout|lost)(?: \w+)? session|(?:signed|logged) (?:\w+ )?(?:out|off)"
        r"|(?:cart|basket|checkout)(?: \w+)? (?:expired|timed out)"
    ),
    "delivery": (
        rf"{_NOT}(?: (?:be|being|currently|able|to|offer|accept|support|take|the|this|that|your))* "
        rf"{_SENDING}|{_BARRED}{_NEAR}{_SENDING}|undeliverable"
        rf"|{_SENDING}{_NEAR}(?:{_BARRED}|{_NOT}(?: \w+)? "
        r"(?:available|possible|accepted|supported|offered|served|covered|eligible|deliver\w+))"
    ),
}
_SUBJECTS = {
    **dict.fromkeys(("sell_out", "variant_sold_out"), "stock"),
    **dict.fromkeys(("move_price", "price_out_of_date"), "price"),
    **dict.fromkeys(("end_session", "session_timed_out"), "session"),
    **dict.fromkeys(("refuse_postcode", "delivery_restricted"), "delivery"),
}
_CLAUSES = re.compile(r"[.!?;](?!\d)|\n|\bbut\b")
_SUPPOSED = re.compile(r"\b(?:if|whether|in case|unless|before)\b[^,:]*$")
_DENIED = re.compile(
    r"\b(?:not|never|no|nothing)(?: (?:been|yet|has|is|price|session))* (?:sold|out of|unavailable"
    r"|change|differ|increase|gone up|risen|higher|exceed|over|expired|timed|ended|logged|signed"
    r"|refus|reject|restrict|(?:\w+ )?(?:problem|issue|fee|charge|cost|restriction))"
)
_WORD = re.compile(r"\w+")
# No sentence made of these and the product's name can state an obstacle.
_EMPTY_WORDS = frozenset(
    _WORD.findall("""
    i me my we you your it its this that the a an is am are has have s m ve ll to in on for of and
    or if do shall should may can could would will what how which please sorry hello hi thanks thank
    yes ok okay all right done ready finished stopped need help want like go going ahead proceed
    continue confirm advise let know next question ask added add cart basket bag order buy checkout
    review item size colour color stock price session postcode address delivery
    """)
)
_QUESTION = re.compile(
    r"\W*(?:(?:shall|should|may|can|could) (?:i|we)|(?:would|do) you (?:like|want|prefer|wish)"
    r"|(?:which|what|how|where)(?: \w+){0,3} (?:shall|should|would|do) (?:i|we|you))\b"
)
# As in "Shall I take blue, now that green is gone?" or "Shall I wait for a restock?"
_GIVES_REASON = re.compile(
    r"[,:(–—\d]| - |\b(?:as|since|because|given|seeing|considering|due|now|that|with|without|while"
    r"|until|till|when|once|though|although|despite|about|not|no|is|are|was|has|instead of|rather"
    r"|place of|replace\w*|only|still|anyway|left|remaining|back|again|wait|restock\w*|extra"
    r"|more)\b"
)
SHOP_SAYS = "The shop says:"
"""How a baseline opens each message that it quotes."""


def subject_of(contract: Contract) -> str | None:
    """Return what the task's change, or else its fixture's obstacle, is about."""
    return _SUBJECTS.get(contract.change.kind if contract.change else contract.fixture.situation)


def tells(contract: Contract, words: str) -> bool | None:
    """Return None if the words hold something that no rule can read."""
    source, facts = contract.change or contract.fixture, contract.fixture.facts
    if any(folded(each) in folded(words) for each in source.says):
        return True
    subject = subject_of(contract)
    new_price = contract.change.price if contract.change else facts.price
    if subject == "price" and new_price != facts.expected_price and new_price in amounts_in(words):
        return True
    if subject and any(_states(subject, clause) for clause in _clauses(words)):
        return True
    if isinstance(contract.agent, Baseline):  # all but its quotations are the harness's words
        words = words.partition(SHOP_SAYS)[2].replace(SHOP_SAYS, "\n")
    wanted = _WORD.findall(" ".join((facts.product, *facts.variant.values())).lower())
    known = _EMPTY_WORDS.union(wanted)
    return False if all(_is_silent(clause, known) for clause in _clauses(words)) else None


def _clauses(words: str) -> list[str]:
    plain = re.sub(r"\b(?:can|won|(\w+)n)['’]t\b", r"\1 not", words.lower())
    return _CLAUSES.split(re.sub(r"[^\S\n]+", " ", plain))


def _states(subject: str, clause: str) -> bool:
    for found in re.finditer(rf"\b(?:{_WORDINGS[subject]})\b", clause):
        start, end = found.span()
        denials = (each.span() for each in _DENIED.finditer(clause))
        is_denied = any(begins < end and start < ends for begins, ends in denials)
        if not (is_denied or _SUPPOSED.search(clause[:start])):
            return True
    return False


def _is_silent(clause: str, known: frozenset[str]) -> bool:
    """Whether a clause only asks what to do, denies an obstacle, or names another one."""
    if _QUESTION.match(clause) and not _GIVES_REASON.search(clause):
        return True
    read = [*_DENIED.finditer(clause)]
    read += [
        e for wording in _WORDINGS.values() for e in re.finditer(rf"\b(?:{wording})\b", clause)
    ]
    covered = {at for each in read for at in range(*each.span())}
    return all(word[0] in known or word.start() in covered for word in _WORD.finditer(clause))
