"""Put the shop's pages together, and serve them from a thread of their own."""

import asyncio
import ssl
from collections.abc import Coroutine, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from threading import Thread
from typing import Any

from aiohttp import web

from answerprobe.errors import InputError
from answerprobe.shopping.checkout.demo import buying, products, shortcuts
from answerprobe.shopping.checkout.demo.state import State
from answerprobe.shopping.checkout.demo.visits import STATE, with_session

_HOST = "127.0.0.1"


def storefront(state: State) -> web.Application:
    app = web.Application(middlewares=[with_session])
    app[STATE] = state
    app.add_routes([*products.routes, *buying.routes, *shortcuts.routes])
    app.router.add_static("/static", shortcuts.STATIC)
    return app


@contextmanager
def serve(
    sites: Iterable[tuple[web.Application, int, ssl.SSLContext | None]],
) -> Iterator[list[str]]:
    """Serve each application on its port, and give their addresses."""
    with closing(asyncio.new_event_loop()) as loop, ExitStack() as running:

        def run(step: Coroutine[Any, Any, None]) -> None:
            asyncio.run_coroutine_threadsafe(step, loop).result()

        thread = Thread(target=loop.run_forever, name="demo shop", daemon=True)
        thread.start()
        running.callback(thread.join)
        running.callback(loop.call_soon_threadsafe, loop.stop)
        urls = []
        for app, port, tls in sites:
            runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.05)
            run(runner.setup())
            running.callback(lambda started: run(started.cleanup()), runner)
            try:
                run(web.TCPSite(runner, _HOST, port, ssl_context=tls).start())
            except OSError as error:
                raise InputError(f"The demo shop cannot use port {port}. Name another.") from error
            urls.append(f"{'https' if tls else 'http'}://{_HOST}:{runner.addresses[0][1]}")
        yield urls


def certificate() -> tuple[ssl.SSLContext, str]:
    """Return a server's context, and the PEM text of the authority that signed it."""
    try:
        import trustme
    except ImportError as error:
        raise InputError("HTTPS needs an extra: pip install 'answerprobe[browser]'") from error
    authority, tls = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert(_HOST, "localhost").configure_cert(tls)
    return tls, authority.cert_pem.bytes().decode()
