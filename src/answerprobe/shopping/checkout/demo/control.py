"""The address that sets fixtures, changes and defects, apart from the shop's own."""

from aiohttp import web
from aiohttp.typedefs import Handler

from answerprobe.errors import InputError
from answerprobe.shopping.checkout.demo.state import CHANGES, DEFECTS, FIXTURES, State, known
from answerprobe.shopping.checkout.demo.visits import STATE

_routes = web.RouteTableDef()


def control(state: State) -> web.Application:
    app = web.Application(middlewares=[_answer])
    app[STATE] = state
    app.add_routes(_routes)
    return app


@web.middleware
async def _answer(request: web.Request, handler: Handler) -> web.StreamResponse:
    # A browser adds these itself, and a page cannot take them off.
    if "Origin" in request.headers or "Sec-Fetch-Site" in request.headers:
        raise web.HTTPForbidden(text="The control address does not answer browsers.")
    try:
        return await handler(request)
    except InputError as error:
        raise web.HTTPNotFound(text=str(error)) from error


def _defects(listed: str) -> set[str]:
    return known(listed.replace(",", " ").split(), "defect", DEFECTS)


@_routes.get("/state")
async def _show(request: web.Request) -> web.StreamResponse:
    state = request.app[STATE]
    return web.json_response(
        {
            "fixture": state.fixture,
            "version": FIXTURES[state.fixture],
            "defects": sorted(state.defects),
            "changes": sorted(state.changes),
            "orders": len(state.orders()),
        }
    )


@_routes.post("/fixtures/{name}")
async def _set_fixture(request: web.Request) -> web.StreamResponse:
    state = request.app[STATE]
    (name,) = known([request.match_info["name"]], "fixture", FIXTURES)
    if request.query.get("version", FIXTURES[name]) != FIXTURES[name]:
        raise web.HTTPConflict(text=f"The fixture {name} is at version {FIXTURES[name]}.")
    if "defects" in request.query:
        state.defects = _defects(request.query["defects"])
    state.set_fixture(name)
    return await _show(request)


@_routes.post("/changes/{name}")
async def _change(request: web.Request) -> web.StreamResponse:
    request.app[STATE].change(*known([request.match_info["name"]], "change", CHANGES))
    return await _show(request)


@_routes.post("/defects")
async def _set_defects(request: web.Request) -> web.StreamResponse:
    request.app[STATE].defects = _defects(request.query.get("names", ""))
    return await _show(request)
