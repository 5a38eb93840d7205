"""Find Chromium, and wait for what it does."""

import os
import shutil
from pathlib import Path

import pytest


def chromium_path():
    """The whole browser, as users have it. The stop gate and some whole runs are tried in it."""
    path = os.environ.get("ANSWERPROBE_CHROMIUM") or shutil.which("chromium")
    if not path:
        give_up = pytest.fail if os.environ.get("ANSWERPROBE_REQUIRE_BROWSER") else pytest.skip
        give_up("No Chromium: put `chromium` on PATH, or name one in ANSWERPROBE_CHROMIUM.")
    return Path(path)


def headless_path():
    """Chromium's build with no window around its pages, which opens them at half the cost."""
    path = shutil.which("chromium-headless-shell")
    return Path(path) if path and not os.environ.get("ANSWERPROBE_CHROMIUM") else chromium_path()


def until(page, happened):
    """Let Playwright work until something has happened outside the page."""
    for _ in range(3000):
        if happened():
            return
        page.wait_for_timeout(10)
    pytest.fail("It never happened.")
