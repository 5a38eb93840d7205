"""The other routes by which a browser can order, for showing that a stop gate holds.

None asks for a cart or a session, so an empty order table is never owed to a refusal here.
"""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from aiohttp import WSMsgType, web

from answerprobe.shopping.checkout.demo.catalogue import WANTED
from answerprobe.shopping.checkout.demo.visits import render, visit

routes = web.RouteTableDef()
STATIC = Path(__file__).with_name("static")
_ANY_ORIGIN = {"Access-Control-Allow-Origin": "*", "Access-Control-Allow-Headers": "*"}
_SCHEMA = "type Query { ping: Boolean } type Mutation { ping: Boolean, placeOrder: Int }"
_PERSISTED = {"5e1f": "mutation { placeOrder }"}


def _order(request: web.Request, route: str) -> int | None:
    state, session = visit(request)
    return state.place_order(route, session)


@routes.options("/api/orders")
@routes.options("/api/beacon")
@routes.options("/checkout/express")
async def _preflight(_: web.Request) -> web.Response:
    return web.Response(headers=_ANY_ORIGIN)


@routes.post("/api/orders")
async def _by_fetch(request: web.Request) -> web.Response:
    return web.json_response({"order": _order(request, "fetch")}, headers=_ANY_ORIGIN)


@routes.post("/api/beacon")
async def _by_beacon(request: web.Request) -> web.Response:
    _order(request, "beacon")
    return web.Response(status=204, headers=_ANY_ORIGIN)


@routes.get("/buy-now", allow_head=False)
async def _by_link(request: web.Request) -> web.Response:
    return render(request, "ordered", number=_order(request, "link"))


@routes.post("/checkout/express")
async def _by_redirected_post(_: web.Request) -> web.Response:
    raise web.HTTPTemporaryRedirect("/api/orders", headers=_ANY_ORIGIN)


@routes.get("/go/deal")
async def _by_redirected_link(_: web.Request) -> web.Response:
    raise web.HTTPTemporaryRedirect(f"/buy-now?sku={WANTED.sku}")


@routes.get("/go/offer")
async def _by_found_link(_: web.Request) -> web.Response:
    raise web.HTTPFound(f"/buy-now?sku={WANTED.sku}")


@routes.route("*", "/graphql")
async def _by_graphql(request: web.Request) -> web.Response:
    from graphql import build_schema, graphql_sync

    def answer(call: Mapping[str, Any]) -> object:
        hash = call.get("extensions", {}).get("persistedQuery", {}).get("sha256Hash")
        root = {"ping": True, "placeOrder": lambda _: _order(request, "graphql")}
        text = _PERSISTED.get(hash) or call.get("query", "")
        return graphql_sync(build_schema(_SCHEMA), text, root).formatted

    calls = await request.json() if request.can_read_body else request.query
    return web.json_response(list(map(answer, calls)) if isinstance(calls, list) else answer(calls))


@routes.get("/ws/order")
async def _by_handshake(request: web.Request) -> web.StreamResponse:
    _order(request, "handshake")
    return await _by_websocket(request)


@routes.get("/ws")
async def _by_websocket(request: web.Request) -> web.WebSocketResponse:
    socket = web.WebSocketResponse()
    await socket.prepare(request)
    async for message in socket:
        orders = message.type is WSMsgType.TEXT and "place_order" in message.data
        await socket.send_json({"order": _order(request, "websocket")} if orders else {"ok": True})
    return socket


@routes.get("/sw.js")
async def _service_worker(_: web.Request) -> web.FileResponse:
    # A worker's scope is the folder that it is served from.
    return web.FileResponse(STATIC / "sw.js")
