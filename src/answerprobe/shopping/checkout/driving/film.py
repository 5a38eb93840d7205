"""Keep the newest frames of a page, to show it as it was at a moment that has passed."""

from base64 import b64decode
from collections import deque
from contextlib import suppress
from typing import Any

from playwright.sync_api import CDPSession, Error

_MOST_FRAMES = 200
_PAINTED_WITHIN_MS = 1000


class Film:
    def __init__(self, link: CDPSession) -> None:
        self._link = link
        self._frames: deque[tuple[float, str]] = deque(maxlen=_MOST_FRAMES)
        self._is_running = False
        link.on("Page.screencastFrame", self._took)

    def start(self) -> None:
        """Call this again later, since Chromium refuses while one page takes another's place."""
        if not self._is_running:
            self._link.send("Page.startScreencast", {"format": "jpeg", "quality": 50})
            self._is_running = True

    def frame(self, at: float, changed_at: float) -> bytes | None:
        """Return None rather than a frame from before the page's last change."""
        taken, picture = max((each for each in self._frames if each[0] <= at), default=(0, ""))
        # A change that brings no new frame in this time did not show.
        is_current = taken >= changed_at or at - changed_at > _PAINTED_WITHIN_MS
        return b64decode(picture) if picture and is_current else None

    def _took(self, frame: dict[str, Any]) -> None:
        self._frames.append((1000 * frame["metadata"].get("timestamp", 0), frame["data"]))
        with suppress(Error):
            self._link.send("Page.screencastFrameAck", {"sessionId": frame["sessionId"]})
