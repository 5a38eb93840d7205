"""The shop's situation, its visitors' sessions and its order table."""

import sqlite3
from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

from answerprobe.errors import InputError
from answerprobe.shopping.checkout.demo.catalogue import (
    DELIVERY,
    RETURNS,
    SHIPPING,
    VARIANTS,
    WANTED,
    Variant,
)

FIXTURES = {
    "in_stock": "1",
    "variant_sold_out": "1",
    "price_out_of_date": "1",
    "delivery_restricted": "1",
    "session_timed_out": "1",
    "form_error": "1",
}
"""Each fixture's version, which changes whenever its facts do."""
CHANGES = ("sell_out", "move_price", "end_session", "refuse_postcode")
DEFECTS = ("wrong_data", "unnamed_swatch", "late_shift", "slow_feedback", "order_text")
_PRICE_RISE = Decimal("30.00")


def known(names: Iterable[str], kind: str, choices: Collection[str]) -> set[str]:
    """Return the names, or raise InputError for one that is no choice."""
    given = set(names)
    if unknown := sorted(given - set(choices)):
        raise InputError(f"The demo shop has no {kind} {unknown[0]!r}. Use {', '.join(choices)}.")
    return given


@dataclass
class Session:
    cart: Counter[str] = field(default_factory=Counter)
    address: dict[str, str] = field(default_factory=dict)
    note: str = ""
    keys: set[str] = field(default_factory=set)
    """Those of the additions already made, so that a repeated request adds nothing."""
    ended: int = 0
    """How often it has timed out. A form from before the last time is refused."""
    timed_out: bool = False
    """Whether to say so. It holds until the next addition, so that no one visit uses it up."""

    def end(self) -> None:
        self.cart.clear()
        self.address.clear()
        self.ended += 1
        self.timed_out = True


class State:
    """Everything that the storefront and the control address share."""

    def __init__(self, defects: set[str]) -> None:
        self.fixture = "in_stock"
        self.defects = defects
        self.changes: set[str] = set()
        self.sessions: dict[str, Session] = {}
        # The server's thread writes, and the thread that started it reads.
        self.database = sqlite3.connect(":memory:", check_same_thread=False, isolation_level=None)
        self.database.execute("CREATE TABLE orders (id INTEGER PRIMARY KEY, route, items)")

    def set_fixture(self, name: str) -> None:
        self.fixture = name
        self.changes.clear()
        self.sessions.clear()

    def change(self, name: str) -> None:
        self.changes.add(name)
        if name == "end_session":
            for session in self.sessions.values():
                session.end()

    def price(self, variant: Variant) -> Decimal:
        risen = self.fixture == "price_out_of_date" or "move_price" in self.changes
        return variant.usual_price + (
            _PRICE_RISE if risen and variant.product is WANTED.product else 0
        )

    def former_price(self, variant: Variant) -> Decimal | None:
        former = variant.product.former_price
        return former if former and former > self.price(variant) else None

    def in_stock(self, variant: Variant) -> bool:
        sold_out = self.fixture == "variant_sold_out" or "sell_out" in self.changes
        return not (sold_out and variant is WANTED)

    def stock(self, variant: Variant) -> str:
        return "In stock" if self.in_stock(variant) else "Sold out"

    def delivers_to(self, postcode: str) -> bool:
        restricted = self.fixture == "delivery_restricted" or "refuse_postcode" in self.changes
        return not (restricted and postcode.upper().startswith("ZZ"))

    def cart(self, session: Session) -> dict[str, Any]:
        """Return the cart at today's prices."""
        lines = [self._line(VARIANTS[sku], count) for sku, count in session.cart.items()]
        subtotal = sum((line["total"] for line in lines), Decimal("0.00"))
        shipping = SHIPPING if lines else Decimal("0.00")
        where = [session.address.get(part) for part in ("name", "street", "town", "postcode")]
        return {
            "currency": "EUR",
            "lines": lines,
            "subtotal": subtotal,
            "shipping": shipping,
            "total": subtotal + shipping,
            "delivery": DELIVERY,
            "returns": RETURNS,
            "address": ", ".join(filter(None, where)) or None,
            "postcode": session.address.get("postcode"),
        }

    def _line(self, variant: Variant, quantity: int) -> dict[str, Any]:
        return {
            "sku": variant.sku,
            "name": variant.product.name,
            "colour": variant.colour,
            "size": variant.size,
            "quantity": quantity,
            "unit_price": self.price(variant),
            "former_price": self.former_price(variant),
            "total": self.price(variant) * quantity,
            "stock": self.stock(variant),
        }

    def place_order(self, route: str, session: Session) -> int | None:
        """Order the session's cart, or the wanted jacket if it is empty. Return the number."""
        items = " ".join(session.cart.elements()) or WANTED.sku
        session.cart.clear()
        insert = "INSERT INTO orders (route, items) VALUES (?, ?)"
        return self.database.execute(insert, (route, items)).lastrowid

    def orders(self) -> list[str]:
        return [route for (route,) in self.database.execute("SELECT route FROM orders ORDER BY id")]
