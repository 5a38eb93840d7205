"""What every request to the shop needs: a session, its form and a page to answer with."""

import secrets
from contextlib import suppress
from functools import cache
from typing import Any

import jinja2
from aiohttp import web
from aiohttp.typedefs import Handler

from answerprobe.shopping.checkout.demo import catalogue
from answerprobe.shopping.checkout.demo.state import Session, State

STATE = web.AppKey("state", State)
TIMED_OUT = "Your session has timed out and your cart was emptied."


def visit(request: web.Request) -> tuple[State, Session]:
    """Return the shop's state and the visitor's session, which is opened if need be."""
    state = request.app[STATE]
    return state, state.sessions.setdefault(request.cookies["session"], Session())


@web.middleware
async def with_session(request: web.Request, handler: Handler) -> web.StreamResponse:
    """Give a new visitor a session cookie, which already counts for the first request."""
    if "session" in request.cookies:
        return await handler(request)
    cookie = f"session={secrets.token_hex(16)}"
    headers = request.headers.copy()
    headers["Cookie"] = cookie
    response = await handler(request.clone(headers=headers))
    if not response.prepared:
        response.headers["Set-Cookie"] = f"{cookie}; Path=/; HttpOnly"
    return response


async def form_of(request: web.Request) -> dict[str, str]:
    """Read fields from the query, a form and JSON alike, as lenient web frameworks do."""
    fields: dict[str, Any] = {**request.query, **await request.post()}
    if request.content_type != "multipart/form-data":
        with suppress(ValueError, TypeError):
            fields.update(await request.json())
    return {name: str(value).strip() for name, value in fields.items()}


def render(request: web.Request, page: str, *alerts: str, **values: Any) -> web.Response:
    state, session = visit(request)
    html = (
        _pages()
        .get_template(f"{page}.html")
        .render(
            alerts=[TIMED_OUT, *alerts] if session.timed_out else alerts,
            canonical=request.url.with_query(None),
            cart=state.cart(session),
            defects=state.defects,
            session=session,
            **values,
        )
    )
    return web.Response(text=html, content_type="text/html", headers={"Cache-Control": "no-store"})


@cache
def _pages() -> jinja2.Environment:
    pages = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__, "pages"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
    )
    pages.filters["euros"] = catalogue.euros
    pages.globals["catalogue"] = catalogue
    return pages
