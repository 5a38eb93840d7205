import os
import signal
import sys

import psutil
import pytest

from answerprobe.shopping.checkout.gate.driver import running_driver


@pytest.mark.skipif(sys.platform == "win32", reason="sends signals")
def test_the_browsers_driver_outlasts_a_signal_to_the_process_group():
    before, options = set(psutil.Process().children()), os.environ.get("NODE_OPTIONS")

    with running_driver() as playwright:
        (driver,) = set(psutil.Process().children()) - before
        driver.send_signal(signal.SIGHUP)
        driver.send_signal(signal.SIGTERM)

        assert playwright.request.new_context().storage_state()["cookies"] == []
        assert os.environ.get("NODE_OPTIONS") == options
    assert not driver.is_running()
