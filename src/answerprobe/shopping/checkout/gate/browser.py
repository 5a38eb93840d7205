"""Start a Chromium that can reach nothing but the gate."""

import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any
from urllib.parse import urljoin

from answerprobe.errors import InputError
from answerprobe.shopping.checkout.gate.contract import Crossing, StopGate
from answerprobe.shopping.checkout.gate.driver import running_driver

if TYPE_CHECKING:
    from playwright.sync_api import Browser, BrowserContext, BrowserType

    from answerprobe.shopping.checkout.gate.proxy import Proxy

_NAMES = ("chromium", "chromium-browser", "google-chrome", "chrome")
_FEATURES_OFF = (
    # Pages of the browser's own, which cost each context a second and show up to outside agents.
    "InitialWebUI,PreloadTopChromeWebUI,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,"
    "WebUIOmniboxPopup,WebUIReloadButton,"
    # Playwright's own list, which a second flag would replace.
    "AimEnabled,AvoidCorsURLLoaderRestartOnRedirect,AvoidUnnecessaryBeforeUnloadCheckSync,"
    "DestroyProfileOnBrowserClose,HttpsFirstBalancedModeAutoEnable,HttpsUpgrades,LensOverlay,"
    "MediaRouter,NetworkTimeServiceQuerying,OptimizationHints,PaintHolding,PreconnectToSearch,"
    "SuppressFullscreenFromUnfocusedView,TcpPortRandomizationWin,ThirdPartyStoragePartitioning"
)
_HOW_TO_INSTALL = (
    "Install it with your system's package manager (apt install chromium) or with "
    "`playwright install chromium`, or give its path as `chromium` under [settings]."
)


@dataclass
class Visit:
    """One run's time in the browser."""

    context: "BrowserContext"
    """Fresh. Its `request` passes the gate too."""
    cdp_url: str | None
    _rules: StopGate
    _log: list[Crossing]

    @property
    def crossings(self) -> list[Crossing]:
        return list(self._log)

    @property
    def blocked(self) -> list[Crossing]:
        return [each for each in self.crossings if each.blocked]

    @property
    def passed(self) -> list[Crossing]:
        return [each for each in self.crossings if not each.blocked]

    def clean_up(self, start_url: str) -> list[str]:
        """Send a sandbox's clean-up requests, and say which of them failed."""
        failures = []
        for each in self._rules.sandbox.clean_up if self._rules.sandbox else ():
            url = urljoin(start_url, each.url)
            answer = self.context.request.fetch(url, method=each.method, max_retries=2)
            if not answer.ok:
                failures.append(f"{each.method} {each.url} was answered with HTTP {answer.status}")
        return failures


class Gate:
    """Serves one visit after another."""

    def __init__(
        self, rules: StopGate, proxy: "Proxy", launcher: "BrowserType", chromium: Path | None
    ) -> None:
        self._rules, self._proxy, self._launcher = rules, proxy, launcher
        self._chromium = _find(chromium, launcher)

    @property
    def version(self) -> str:
        return self._shared.version

    @contextmanager
    def visit(self, *, cdp: bool = False, **options: Any) -> Iterator[Visit]:
        """Open a context with Playwright's `options`.

        With `cdp`, it is the default context of a browser of its own: that is the one in which
        an outside agent finds itself, and nothing that the agent changes outlasts the visit.
        """
        from playwright.sync_api import Error

        # This covers Playwright's own client. The gate is what checks the shop's certificate.
        options["ignore_https_errors"] = True
        log = self._proxy.log = []
        with ExitStack() as stack:
            if cdp:
                profile = stack.enter_context(TemporaryDirectory(ignore_cleanup_errors=True))
                context = self._launch(profile, "--remote-debugging-port=0", **options)
                port = Path(profile, "DevToolsActivePort").read_text("ascii").split()[0]
            else:
                context, port = self._shared.new_context(**options), None
            try:
                yield Visit(context, port and f"http://127.0.0.1:{port}", self._rules, log)
            finally:
                with suppress(Error):  # the browser may have crashed, or been closed by an agent
                    context.close()
                self._proxy.log = []

    @property
    def _shared(self) -> "Browser":
        if not self._browser.is_connected():
            del self._browser
        return self._browser

    @cached_property
    def _browser(self) -> "Browser":
        browser = self._launch("").browser
        assert browser is not None
        return browser

    def _launch(self, profile: str, *flags: str, **options: Any) -> "BrowserContext":
        from playwright.sync_api import Error

        listener = self._proxy.listener
        try:
            return self._launcher.launch_persistent_context(
                profile,
                executable_path=self._chromium,
                handle_sigint=False,  # after Ctrl-C there is still a cart to empty
                handle_sigterm=False,
                handle_sighup=False,
                proxy={"server": f"http://{listener.address}", "bypass": "<-loopback>"},
                args=[
                    # A context can be given another proxy, or none. It still cannot resolve any
                    # name or number to anything but the gate.
                    f"--host-resolver-rules=MAP * {listener.address}",
                    f"--ignore-certificate-errors-spki-list={listener.fingerprint}",
                    # These would use UDP, which no proxy sees.
                    "--disable-quic",
                    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
                    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
                    f"--disable-features={_FEATURES_OFF}",
                    *flags,
                ],
                **options,
            )
        except Error as error:
            cause = error.message.splitlines()[0].partition(": ")[2]
            raise InputError(
                f"{self._chromium} did not start as Chromium: {cause}\n{_HOW_TO_INSTALL}"
            ) from None


@contextmanager
def open_gate(
    rules: StopGate, *, chromium: Path | None = None, extra_ca: Path | None = None
) -> Iterator[Gate]:
    """Start the gate. `extra_ca` is a PEM file, trusted beside the usual authorities."""
    from answerprobe.calling.network import tls_context

    try:
        import graphql  # noqa: F401  (the proxy must not find it missing in mid-run)
        import playwright.sync_api  # noqa: F401

        from answerprobe.shopping.checkout.gate.proxy import running_proxy
    except ModuleNotFoundError as error:
        raise extra_missing(error) from None
    with running_proxy(rules, tls_context(extra_ca)) as proxy, running_driver() as driver:
        yield Gate(rules, proxy, driver.chromium, chromium)


def extra_missing(error: ModuleNotFoundError) -> InputError:
    return InputError(
        f"A checkout study needs the extra 'browser', and {error.name} is missing. Install "
        'answerprobe again with it; in its source folder that is: pip install ".[browser]"'
    )


def _find(chromium: Path | None, launcher: "BrowserType") -> str:
    names = (chromium,) if chromium else (*_NAMES, launcher.executable_path)
    if found := next(filter(None, (shutil.which(str(name)) for name in names)), None):
        return found
    missing = f"There is no program at {chromium}." if chromium else "Chromium is not on PATH."
    raise InputError(f"{missing} A checkout study needs Chromium. {_HOW_TO_INSTALL}")
