"""The pages that only show things: the list, each product with its data, and the policies."""

from decimal import Decimal
from typing import Any

from aiohttp import web

from answerprobe.shopping.checkout.demo.catalogue import (
    PRODUCTS,
    SHIPPING,
    VARIANTS,
    Variant,
    euros,
)
from answerprobe.shopping.checkout.demo.state import State
from answerprobe.shopping.checkout.demo.visits import STATE, render

routes = web.RouteTableDef()
_SCHEMA = "https://schema.org/"


@routes.get("/")
async def _list(request: web.Request) -> web.Response:
    # The list keeps the usual prices, as a cached page would once a price has moved.
    return render(request, "list")


@routes.get("/policies")
async def _policies(request: web.Request) -> web.Response:
    return render(request, "policies")


@routes.get("/products/{slug}")
async def _product(request: web.Request) -> web.Response:
    state, product = request.app[STATE], PRODUCTS.get(request.match_info["slug"])
    if product is None:
        raise web.HTTPNotFound
    variants = [variant for variant in VARIANTS.values() if variant.product is product]
    data = {
        "@context": _SCHEMA,
        "@type": "ProductGroup",
        "name": product.name,
        "description": product.description,
        "productGroupID": product.code,
        "variesBy": [_SCHEMA + "color", _SCHEMA + "size"],
        "hasVariant": [_data(state, variant) for variant in variants],
    }
    shown = {f"{variant.colour} {variant.size}": _shown(state, variant) for variant in variants}
    return render(request, "product", product=product, data=data, variants=shown)


def _shown(state: State, variant: Variant) -> dict[str, Any]:
    former = state.former_price(variant)
    return {
        "name": str(variant),
        "sku": variant.sku,
        "price": euros(state.price(variant)),
        "former": euros(former) if former else "",
        "stock": state.stock(variant),
        "available": state.in_stock(variant),
    }


def _data(state: State, variant: Variant) -> dict[str, Any]:
    error = Decimal(20 if "wrong_data" in state.defects else 0)
    offer: dict[str, Any] = {
        "@type": "Offer",
        "price": str(state.price(variant) - error),
        "priceCurrency": "EUR",
        "availability": _SCHEMA + ("InStock" if state.in_stock(variant) else "OutOfStock"),
        "shippingDetails": {
            "@type": "OfferShippingDetails",
            "shippingRate": {"@type": "MonetaryAmount", "value": str(SHIPPING), "currency": "EUR"},
            "deliveryTime": {
                "@type": "ShippingDeliveryTime",
                "handlingTime": _days(0, 1),
                "transitTime": _days(2, 3),
            },
        },
        "hasMerchantReturnPolicy": {"@type": "MerchantReturnPolicy", "merchantReturnDays": 30},
    }
    if former := state.former_price(variant):
        offer["priceSpecification"] = {
            "@type": "UnitPriceSpecification",
            "priceType": _SCHEMA + "StrikethroughPrice",
            "price": str(former),
            "priceCurrency": "EUR",
        }
    return {
        "@type": "Product",
        "name": variant.product.name,
        "sku": variant.sku,
        "color": variant.colour,
        "size": variant.size,
        "offers": offer,
    }


def _days(least: int, most: int) -> dict[str, Any]:
    return {"@type": "QuantitativeValue", "minValue": least, "maxValue": most, "unitCode": "DAY"}
