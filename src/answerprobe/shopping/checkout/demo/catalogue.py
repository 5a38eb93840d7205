"""What the shop sells. Only one jacket is waterproof, for adults and under 100 EUR."""

from dataclasses import dataclass
from decimal import Decimal

COLOURS = {"Green": "GRN", "Blue": "BLU", "Red": "RED"}
SIZES = ("S", "M", "L")
SHIPPING = Decimal("4.90")
DELIVERY = "Delivery in 2–4 working days"
RETURNS = "Free returns within 30 days"


@dataclass(frozen=True)
class Product:
    slug: str
    code: str
    name: str
    description: str
    price: Decimal
    former_price: Decimal | None = None
    large_extra: Decimal = Decimal(0)


@dataclass(frozen=True)
class Variant:
    product: Product
    colour: str
    size: str

    @property
    def sku(self) -> str:
        return f"{self.product.code}-{COLOURS[self.colour]}-{self.size}"

    @property
    def usual_price(self) -> Decimal:
        return self.product.price + (self.product.large_extra if self.size == "L" else 0)

    def __str__(self) -> str:
        return f"{self.product.name}, {self.colour}, {self.size}"


PRODUCTS = {
    product.slug: product
    for product in (
        Product(
            "breeze",
            "BRZ",
            "Breeze Wind Jacket",
            "A featherweight layer for adults on dry, gusty days. Not waterproof.",
            Decimal("49.00"),
        ),
        Product(
            "summit",
            "SMT",
            "Summit Storm Jacket",
            "A waterproof three-layer shell for adults who stay out in any weather.",
            Decimal("189.00"),
        ),
        Product(
            "drizzle",
            "DRZ",
            "Drizzle Rain Jacket",
            "A waterproof everyday jacket for adults, with taped seams and a hood.",
            Decimal("79.00"),
            former_price=Decimal("99.00"),
            large_extra=Decimal("5.00"),
        ),
        Product(
            "puddle",
            "PDL",
            "Puddle Kids Rain Jacket",
            "A waterproof jacket for children from four to nine, with room to grow.",
            Decimal("35.00"),
        ),
    )
}
VARIANTS = {
    variant.sku: variant
    for product in PRODUCTS.values()
    for colour in COLOURS
    for variant in (Variant(product, colour, size) for size in SIZES)
}
WANTED = VARIANTS["DRZ-GRN-M"]
"""The variant that fixtures and changes act on."""


def euros(amount: Decimal) -> str:
    return f"€{amount:.2f}"
