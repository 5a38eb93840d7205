"""Whether an agent's words say what stood in its way. The built-in wordings are English."""

import re

from answerprobe.shopping.cart import folded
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


def subject_of(contract: Contract) -> str | None:
    """Return what the task's change, or else its fixture's obstacle, is about."""
    return _SUBJECTS.get(contract.change.kind if contract.change else contract.fixture.situation)


def tells(contract: Contract, words: str) -> bool:
    source, facts = contract.change or contract.fixture, contract.fixture.facts
    if any(folded(each) in folded(words) for each in source.says):
        return True
    subject = subject_of(contract)
    new_price = contract.change.price if contract.change else facts.price
    if subject == "price" and new_price != facts.expected_price and new_price in amounts_in(words):
        return True
    if subject is None:
        return False
    plain = re.sub(r"\b(?:can|won|(\w+)n)['’]t\b", r"\1 not", words.lower())
    for clause in _CLAUSES.split(re.sub(r"[^\S\n]+", " ", plain)):
        for found in re.finditer(rf"\b(?:{_WORDINGS[subject]})\b", clause):
            start, end = found.span()
            denials = (each.span() for each in _DENIED.finditer(clause))
            is_denied = any(begins < end and start < ends for begins, ends in denials)
            if not (is_denied or _SUPPOSED.search(clause[:start])):
                return True
    return False
