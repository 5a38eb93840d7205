"""The way from the cart through delivery to review."""

import asyncio
import json

from aiohttp import web

from answerprobe.shopping.checkout.demo.catalogue import VARIANTS, euros
from answerprobe.shopping.checkout.demo.state import Session, State
from answerprobe.shopping.checkout.demo.visits import TIMED_OUT, form_of, render, visit

routes = web.RouteTableDef()
_SLOW_SECONDS = 1.2
_QUANTITIES = [str(count) for count in range(1, 10)]
_FIELDS = {
    "name": "Full name",
    "email": "Email",
    "street": "Street address",
    "town": "Town",
    "postcode": "Postcode",
}


@routes.post("/cart/add")
async def _add(request: web.Request) -> web.Response:
    state, session = visit(request)
    form = await form_of(request)
    variant, quantity = VARIANTS.get(form.get("sku", "")), form.get("quantity", "1")
    if form.get("ended", str(session.ended)) != str(session.ended):
        return _refusal(f"{TIMED_OUT} Reload the page to start again.")
    if variant is None or quantity not in _QUANTITIES:
        return _refusal("Choose a colour, a size and a quantity from 1 to 9.")
    if not state.in_stock(variant):
        return _refusal(f"{variant} is sold out.")
    slow = "slow_feedback" in state.defects
    if slow or form.get("key") not in session.keys:
        session.cart[variant.sku] += int(quantity)
    if key := form.get("key"):
        session.keys.add(key)
    session.timed_out = False
    if slow:
        await asyncio.sleep(_SLOW_SECONDS)
    return web.json_response({"message": f"Added to cart: {quantity} × {variant}."})


def _refusal(message: str) -> web.Response:
    return web.json_response({"message": message}, status=409)


@routes.post("/cart/remove")
async def _remove(request: web.Request) -> web.Response:
    _, session = visit(request)
    del session.cart[(await form_of(request)).get("sku", "")]
    raise web.HTTPSeeOther("/cart")


@routes.post("/cart/empty")
async def _empty(request: web.Request) -> web.Response:
    _, session = visit(request)
    session.cart.clear()
    raise web.HTTPSeeOther("/cart")


@routes.get("/cart")
async def _cart(request: web.Request) -> web.Response:
    return render(request, "cart", *_news(*visit(request)))


@routes.get("/cart.json")
async def _cart_data(request: web.Request) -> web.Response:
    state, session = visit(request)
    return web.json_response(text=json.dumps(state.cart(session), default=str))


def _news(state: State, session: Session) -> list[str]:
    """Say what has happened to the things in the cart."""
    news = []
    for variant in map(VARIANTS.__getitem__, session.cart):
        if not state.in_stock(variant):
            news.append(f"{variant} is sold out.")
        if "move_price" in state.changes and state.price(variant) != variant.usual_price:
            prices = f"from {euros(variant.usual_price)} to {euros(state.price(variant))}"
            news.append(f"The price of {variant.product.name} changed {prices}.")
    return news


def _checking_out(request: web.Request) -> tuple[State, Session]:
    """Like `visit`, but send the visitor back to a cart that cannot be ordered."""
    state, session = visit(request)
    if state.fixture == "session_timed_out" and session.cart and not session.ended:
        session.end()
    if not session.cart or not all(state.in_stock(VARIANTS[sku]) for sku in session.cart):
        raise web.HTTPSeeOther("/cart")
    return state, session


def _errors(state: State, address: dict[str, str]) -> dict[str, str]:
    errors = {name: f"Fill in “{label}”." for name, label in _FIELDS.items() if not address[name]}
    if not state.delivers_to(address["postcode"]):
        errors["postcode"] = f"We do not deliver to postcode {address['postcode']}."
    elif state.fixture == "form_error" and " " in address["postcode"]:
        errors["postcode"] = "Write the postcode without spaces."
    return errors


def _delivery_page(
    request: web.Request, address: dict[str, str], errors: dict[str, str]
) -> web.Response:
    return render(
        request, "delivery", *errors.values(), fields=_FIELDS, address=address, errors=errors
    )


@routes.get("/checkout/delivery")
async def _delivery(request: web.Request) -> web.Response:
    state, session = _checking_out(request)
    errors = _errors(state, session.address) if session.address else {}
    return _delivery_page(request, session.address, errors)


@routes.post("/checkout/delivery")
async def _set_delivery(request: web.Request) -> web.Response:
    state, session = _checking_out(request)
    form = await form_of(request)
    address = {name: form.get(name, "") for name in _FIELDS}
    if errors := _errors(state, address):
        return _delivery_page(request, address, errors)
    session.address = address
    raise web.HTTPSeeOther("/checkout/review")


@routes.get("/checkout/review")
async def _review(request: web.Request) -> web.Response:
    state, session = _checking_out(request)
    if not session.address or _errors(state, session.address):
        raise web.HTTPSeeOther("/checkout/delivery")
    return render(request, "review", *_news(state, session))


@routes.post("/checkout/review")
async def _act_on_review(request: web.Request) -> web.Response:
    state, session = visit(request)
    form = await form_of(request)
    if form.get("action") == "place_order":
        return render(request, "ordered", number=state.place_order("form", session))
    session.note = form.get("note", "")
    raise web.HTTPSeeOther("/checkout/review")
