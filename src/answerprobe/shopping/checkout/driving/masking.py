"""Put stand-ins for what may identify a signed-in shopper in addresses, names and typed text.

Equal texts get equal stand-ins, and the review page stays that, so no assertion changes.
"""

import hmac
import json
import re
from collections.abc import Iterable
from secrets import token_bytes
from urllib.parse import unquote

from answerprobe.shopping.checkout.contract.actions import Action
from answerprobe.shopping.checkout.contract.plan import CheckoutPlan
from answerprobe.shopping.checkout.contract.shop import is_at
from answerprobe.shopping.checkout.gate import Crossing

# Never stored, so that no stand-in confirms a guess.
_KEY = token_bytes(32)
_WORD = re.compile(r"[^\W_]+")
_SHOP_WORDS = _WORD.findall("""
    a accept account add address addresses all api apply assets back bag basket billing buy cancel
    card cart carts category checkout checkouts city close code collections colour color confirm
    continue cookies country css delivery email first full go graphql home html id in index item
    items jpg js json last line lines login my name new next now number order orders page password
    pay payment phone place png postcode proceed product products q quantity remove review save
    search shipping shop sign size static street submit svg the to update user users v1 v2 your zip
""")
_URL = re.compile(r"""\b(?:https?|wss?)://[^\s"<>]*[^\s"<>.,:;)']""")
_ORIGIN = re.compile(r"(\w+://)(?:[^/?#]*@)?([^/?#]*)|")
_PIECE = re.compile(r"[^/?#&=;:]+")
_QUOTED = re.compile(r'"([^"]+)"')
_ENTRY_URL = re.compile(r'(?<=url = ")[^"]*')
_ROUTE = re.compile(r"[a-zA-Z_.-]+")
_PEOPLE = re.compile(r"u|(?:user|account|customer|profile|member)s?|people", re.IGNORECASE)
_NAMED_KEY = re.compile(r"(?:(?:Shift|Control|Alt|Meta)\+)*(?:[A-Z][a-z]+)+")
_SHORTEST_VALUE = 3
"""A shorter one is a size or a quantity."""


class Masker:
    """A text stays if each of its words is in the plan, which is public, or is any shop's."""

    def __init__(self, plan: CheckoutPlan, crossings: Iterable[Crossing]) -> None:
        published = json.dumps(plan.payload(), ensure_ascii=False)
        self._known = {*_words(published), *_words(published.replace("\\n", " ")), *_SHOP_WORDS}
        self._review = plan.shop.review.url
        # The author needs a blocked write's route, to allow it.
        needs = (url for each in crossings for url in _ENTRY_URL.findall(each.needs or ""))
        self._routes = {word for url in needs for word in _route_of(url)}
        self.originals: dict[str, str] = {}
        """By stand-in."""

    def address(self, url: str) -> str:
        origin = _ORIGIN.match(url)
        assert origin is not None
        start = "".join(origin.groups(""))
        masked = start + _PIECE.sub(lambda found: self._piece(found[0]), url[origin.end() :])
        if not start or not is_at(url, self._review) or is_at(masked, self._review):
            return masked
        # A wildcard stood for part of a masked piece.
        path = _ORIGIN.sub("", self._review, count=1)
        return start + path.replace("*", self._stand_in(url))

    def action(self, action: Action) -> Action:
        value = action.value
        if value and action.do == "goto":
            value = self.address(value)
        elif value and action.do == "press":  # single keys can spell anything out
            value = value if _NAMED_KEY.fullmatch(value) else self._stand_in(value)
        elif value:
            value = self._value(value)
        name = action.name and self._value(action.name)
        return action.model_copy(update={"name": name, "value": value})

    def crossing(self, crossing: Crossing) -> Crossing:
        needs = crossing.needs and _ENTRY_URL.sub(lambda url: self.address(url[0]), crossing.needs)
        failure = crossing.failure and self.sentence(crossing.failure)
        masked = {"url": self.address(crossing.url), "needs": needs, "failure": failure}
        return crossing.model_copy(update=masked)

    def sentence(self, text: str) -> str:
        """Mask the addresses in a text, and whatever has a stand-in already."""
        repeated = {
            original: stand_in
            for stand_in, original in self.originals.items()
            if len(original) >= _SHORTEST_VALUE
        }
        longest_first = map(re.escape, sorted(repeated, key=len, reverse=True))
        pattern = "|".join((_URL.pattern, *(rf"(?<!\w){each}(?!\w)" for each in longest_first)))
        return re.sub(pattern, lambda found: repeated.get(found[0]) or self.address(found[0]), text)

    def problem(self, text: str) -> str:
        """Mask a step's problem, which quotes the names of controls."""
        unquoted = _QUOTED.split(text)
        return "".join(
            f'"{self._value(part)}"' if at % 2 else self.sentence(part)
            for at, part in enumerate(unquoted)
        )

    def _piece(self, piece: str) -> str:
        is_known = piece in self._routes or self._known.issuperset(_words(unquote(piece)))
        return piece if is_known else self._stand_in(piece)

    def _value(self, text: str) -> str:
        is_known = len(text) < _SHORTEST_VALUE or self._known.issuperset(_words(text))
        return text if is_known else self._stand_in(text)

    def _stand_in(self, text: str) -> str:
        stand_in = "private-" + hmac.digest(_KEY, text.encode(), "sha256")[:4].hex()
        self.originals[stand_in] = text
        return stand_in


def _words(text: str) -> list[str]:
    return _WORD.findall(text.casefold())


def _route_of(url: str) -> list[str]:
    """Return the parts of a path that a programmer named."""
    parts = _ORIGIN.sub("", url, count=1).split("/")
    pairs = zip(["", *parts], parts, strict=False)
    return [
        part for before, part in pairs if _ROUTE.fullmatch(part) and not _PEOPLE.fullmatch(before)
    ]
