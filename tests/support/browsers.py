"""Find Chromium, and wait for what it does."""

import os
import shutil
from pathlib import Path

import pytest


def chromium_path():
    path = os.environ.get("ANSWERPROBE_CHROMIUM") or shutil.which("chromium")
    if not path:
        give_up = pytest.fail if os.environ.get("ANSWERPROBE_REQUIRE_BROWSER") else pytest.skip
        give_up("No Chromium: put `chromium` on PATH, or name one in ANSWERPROBE_CHROMIUM.")
    return Path(path)


def until(page, happened):
    """Let Playwright work until something has happened outside the page."""
    for _ in range(3000):
        if happened():
            return
        page.wait_for_timeout(10)
    pytest.fail("It never happened.")
