"""Flatten schema.org data into offers, each with the texts that it gives for the page's fields."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from answerprobe.shopping.checkout.checks.judging.values import NO_RETURNS, OR_MORE

Node = dict[str, Any]
_PRODUCTS = {"Product", "ProductGroup", "ProductModel", "IndividualProduct", "SomeProducts"}
_IDS = ("sku", "mpn", "productID", "gtin", "gtin8", "gtin12", "gtin13", "gtin14", "isbn")
_OPTIONS = {"color": "colour", "size": "size", "material": "material", "pattern": "pattern"}
_FORMER = {"StrikethroughPrice", "ListPrice"}
_HOLDERS = ("@graph", "mainEntity", "about", "object")
_DEEPEST = 6


@dataclass(frozen=True)
class Offer:
    texts: dict[str, list[str]]
    """For each field, the ways in which the data gives it. Any of them may be the page's."""
    own_ids: list[str]
    """Those that are not the whole group's."""
    options: dict[str, str]
    label: str
    """The names of the variant and of its offer, which often spell the options out."""


def offers_in(items: str) -> list[Offer]:
    """Return the offers of the products that a page is about, without the related ones."""
    top = json.loads(items, parse_float=str, parse_int=str)
    graph = _Graph(top)
    return [offer for node in graph.subjects(top) for offer in graph.offers(node)]


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def _texts(node: Node, *keys: str) -> list[str]:
    values = (value for key in keys for value in _listed(node.get(key)))
    plain = (
        each.get("@value") or each.get("name") or each.get("@id")
        if isinstance(each, dict)
        else each
        for each in values
    )
    return [" ".join(each.split()) for each in plain if isinstance(each, str) and each.strip()]


def _terms(node: Node, key: str) -> set[str]:
    return {re.split("[/:#]", text)[-1] for text in _texts(node, key)}


class _Graph:
    """The nodes of a page's data, which may refer to each other by `@id`."""

    def __init__(self, top: Any) -> None:
        self._by_id: dict[str, Node] = {}
        pending = [top]
        while pending:
            value = pending.pop()
            if isinstance(value, dict):
                for name in _texts(value, "@id"):
                    self._by_id[name] = self._by_id.get(name, {}) | value
                value = list(value.values())
            pending += value if isinstance(value, list) else []

    def _nodes(self, node: Node, key: str) -> list[Node]:
        found = (each for each in _listed(node.get(key)) if isinstance(each, dict))
        return [self._by_id.get("".join(_texts(each, "@id")), {}) | each for each in found]

    def subjects(self, value: Any, depth: int = 0) -> Iterator[Node]:
        for node in self._nodes({"": value}, "") if depth < _DEEPEST else ():
            kinds = _terms(node, "@type")
            if kinds & _PRODUCTS or ("offers" in node and "name" in node):
                yield node
            elif "Offer" in kinds:
                yield from (item | {"offers": node} for item in self._nodes(node, "itemOffered"))
            else:
                for key in _HOLDERS:
                    yield from self.subjects(node.get(key), depth + 1)

    def offers(self, node: Node) -> Iterator[Offer]:
        variants = self._nodes(node, "hasVariant")
        group = node if variants else next(iter(self._nodes(node, "isVariantOf")), {})
        for product in variants or [node]:
            listed = self._nodes(product, "offers") or self._nodes(group, "offers") or [{}]
            for outer in listed:
                for inner in self._nodes(outer, "offers") or [{}]:
                    yield self._offer(group, product, outer | inner)

    def _offer(self, group: Node, product: Node, offer: Node) -> Offer:
        item = next(iter(self._nodes(offer, "itemOffered")), {})
        # Where each offer is a variant, the product's own id is at most one of theirs.
        own_ids = _texts(offer, *_IDS) + _texts(item, *_IDS) or _texts(product, *_IDS)
        family_ids = _texts(product, *_IDS) + _texts(group, *_IDS, "productGroupID")
        product = product | item
        options = {name: text for key, name in _OPTIONS.items() for text in _texts(product, key)}
        for each in self._nodes(product, "additionalProperty"):
            options |= zip(_texts(each, "name"), _texts(each, "value"), strict=False)
        policies = self._nodes(group | product | offer, "hasMerchantReturnPolicy")
        texts = {
            "name": _texts(product, "name") + _texts(group, "name"),
            "sku": list(dict.fromkeys(own_ids + family_ids)),
            "price": self._prices(offer, former=False),
            "former_price": self._prices(offer, former=True),
            "stock": _texts(offer, "availability"),
            "delivery": list(self._delivery(offer)),
            "returns": [text for policy in policies for text in _returns(policy)],
        }
        label = " ".join(_texts(product, "name") + _texts(offer, "name"))
        return Offer(texts, own_ids, options, label)

    def _prices(self, offer: Node, *, former: bool) -> list[str]:
        def written(node: Node, key: str = "price") -> list[str]:
            currency = "".join(
                (_texts(node, "priceCurrency") or _texts(offer, "priceCurrency"))[:1]
            )
            amounts = (re.sub(r"(\.\d{6})\d+$", r"\1", amount) for amount in _texts(node, key))
            return [f"{amount} {currency}".strip() for amount in amounts]

        if not former and (price := written(offer)):
            return price
        specified = [
            text
            for each in self._nodes(offer, "priceSpecification")
            if bool(_terms(each, "priceType") & _FORMER) == former
            for text in written(each)
        ]
        if former or specified:
            return specified
        lows, highs = written(offer, "lowPrice"), written(offer, "highPrice")
        return lows if lows == highs else [f"{low} or more" for low in lows]

    def _delivery(self, offer: Node) -> Iterator[str]:
        for details in self._nodes(offer, "shippingDetails"):
            for time in self._nodes(details, "deliveryTime"):
                handling, transit = (
                    self._days(time, "handlingTime"),
                    self._days(time, "transitTime"),
                )
                if handling and transit:
                    yield f"{handling[0] + transit[0]}–{handling[1] + transit[1]} days"
                if transit:  # many pages count from dispatch
                    yield f"{transit[0]}–{transit[1]} days{'' if handling else OR_MORE}"

    def _days(self, time: Node, key: str) -> tuple[int, int] | None:
        for span in self._nodes(time, key):
            ends = _texts(span, "minValue", "value", "maxValue")
            in_days = _terms(span, "unitCode") <= {"DAY", "d"}
            if ends and in_days and all(re.fullmatch(r"[0-9]{1,3}", end) for end in ends):
                return int(ends[0]), int(ends[-1])
        return None


def _returns(policy: Node) -> list[str]:
    if "MerchantReturnNotPermitted" in _terms(policy, "returnPolicyCategory"):
        return [NO_RETURNS]
    return [f"{days} days" for days in _texts(policy, "merchantReturnDays")]
