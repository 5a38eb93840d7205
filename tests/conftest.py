import os
import re

import pytest
from support.provider import Provider
from support.studies import KEY

# With these gone, no test can spend a developer's money or leave through their proxy.
_PRIVATE = re.compile(
    r".*_API_KEY|(AWS|AZURE|GOOGLE|VERTEXAI)_.*|(https?|all|no)_proxy|SSL_CERT_FILE|.*_CA_BUNDLE",
    re.IGNORECASE,
)


@pytest.fixture(autouse=True)
def made_up_keys(request, monkeypatch):
    downloads = request.node.get_closest_marker("model")
    for name in filter(_PRIVATE.fullmatch, list(os.environ)):
        if name.endswith("KEY") or not downloads:
            monkeypatch.delenv(name)
    if not downloads:
        # No test needs a public authority, and every run would spend a third of its time on them.
        monkeypatch.setenv("SSL_CERT_DIR", os.devnull)
    monkeypatch.setenv("TEST_KEY", KEY)


@pytest.fixture
def provider():
    with Provider() as server:
        yield server
