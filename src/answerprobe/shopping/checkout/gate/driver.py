"""Start Playwright's driver so that it outlasts the signals that stop a command."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from playwright.sync_api import Playwright

# The driver is a Node.js program in our process group. It ignores Ctrl-C, but not these two, even
# under nohup. It still ends when we do, since its input closes.
_DEAF = "--import=data:text/javascript,['SIGTERM','SIGHUP'].map(name=>process.on(name,()=>{}))"


@contextmanager
def running_driver() -> Iterator["Playwright"]:
    from playwright.sync_api import sync_playwright

    own = os.environ.get("NODE_OPTIONS")
    with ExitStack() as stack:
        os.environ["NODE_OPTIONS"] = f"{own or ''} {_DEAF}"
        try:
            playwright = stack.enter_context(sync_playwright())
        finally:
            del os.environ["NODE_OPTIONS"]
            os.environ.update({} if own is None else {"NODE_OPTIONS": own})
        yield playwright
