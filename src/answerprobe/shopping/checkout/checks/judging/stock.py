"""Read what a shop says about stock. Wording that is not listed here is not read."""

import re
from typing import Literal

from answerprobe.shopping.cart import folded

Stock = Literal["in stock", "sold out", "to come"]

# Folded, so without accents. English, German, French, Spanish, Italian, Dutch, Portuguese, Swedish.
_THERE = (
    "in stock|available|auf lager|lagernd|vorratig|lieferbar|verfugbar|en stock|disponibles?"
    "|disponibil[ei]|op voorraad|leverbaar|em (?:estoque|stock)|disponivel|i lager"
)
_NOT = "not|no longer|nicht(?: mehr)?|non|no|pas|plus|niet(?: meer)?|nao|ej|inte"
_FILLER = (
    "availability|stock|status|this (?:item|product|size) is|currently|temporarily|sorry|now|online"
    "|verfugbarkeit|derzeit|zurzeit|momentan|aktuell|leider|sofort|vorubergehend|artikel|ist"
    "|actuellement|temporairement|temporalmente|tijdelijk|direct|hurry"
)
_COUNT = (
    r"(?:(?:only|just|nur|noch|plus que|solo|quedan|nog) )*[1-9]\d*(?: \+)?"
    r"(?: (?:items?|units?|pieces?|stuck))?"
)
_PHRASES: dict[Stock, str] = {
    "sold out": rf"(?:{_NOT}|0) (?:{_THERE})|(?:out of|no) stock|sold out|unavailable|discontinued"
    "|ausverkauft|vergriffen|epuisee?|(?:en )?rupture de stock|indisponible|agotad[oa]|sin stock"
    "|esaurit[oa]|uitverkocht|esgotad[oa]|indisponivel|slutsald|slut i lager",
    "to come": "(?:available )?(?:(?:on|for|to) )?(?:pre|back) ?order|pre sale|made to order"
    "|vorbestell(?:en|ung|bar)|precommande|preventa|preordine",
    "in stock": rf"(?:{_COUNT} )?(?:left )?(?:{_THERE})(?: and ready to ship)?|{_COUNT} left"
    "|low (?:in )?stock|limited (?:stock|availability)|(?:almost|nearly) sold out|online only"
    "|fast ausverkauft|ready to ship",
}
# A clause with one of these may take back what another says.
_DOUBT = re.compile(
    rf"\b(?:{_THERE}|{_NOT}|{_PHRASES['sold out']}|stock|(?:pre|back) ?order|again|from|ab"
    "|wieder|expected|notify|0|false|none|nein)\\b"
)


def stock_of(text: str) -> Stock | None:
    """Return the one state that the text's clauses name."""
    # schema.org's names, such as https://schema.org/InStock, become words.
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", re.sub(r"^\S*schema(\.org/|:)", "", text))
    states: set[Stock] = set()
    for clause in map(folded, re.split(r"[,.:;!()|·•–—]| - ", spaced)):
        if state := _state(clause):
            states.add(state)
        elif _DOUBT.search(clause) and not re.fullmatch(f"(?:(?:{_FILLER}) ?)+", clause):
            return None
    return states.pop() if len(states) == 1 else None


def _state(clause: str) -> Stock | None:
    for state, phrases in _PHRASES.items():
        if re.fullmatch(f"(?:(?:{_FILLER}) )*(?:{phrases})(?: (?:{_FILLER}))*", clause):
            return state
    return None
