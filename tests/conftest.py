import os
import re

import pytest
from support.provider import Provider
from support.studies import KEY

# With these gone, no test can spend a developer's money or leave through their proxy.
_PRIVATE = re.compile(r".*_API_KEY|(https?|all|no)_proxy", re.IGNORECASE)


@pytest.fixture(autouse=True)
def made_up_keys(request, monkeypatch):
    downloads = request.node.get_closest_marker("model")
    for name in filter(_PRIVATE.fullmatch, list(os.environ)):
        if name.endswith("KEY") or not downloads:
            monkeypatch.delenv(name)
    monkeypatch.setenv("TEST_KEY", KEY)


@pytest.fixture
def provider():
    with Provider() as server:
        yield server
