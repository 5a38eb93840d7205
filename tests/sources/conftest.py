import socket

import pytest
from report.conftest import browser  # noqa: F401
from sources.sites import Site


@pytest.fixture
def site():
    with Site() as server:
        yield server


@pytest.fixture(autouse=True)
def no_name_is_looked_up(monkeypatch):
    """Names under .test lead to loopback, and no other name exists."""
    real = socket.getaddrinfo

    def look_up(host, *others, **options):
        if host.endswith(".test") or host == "127.0.0.1":
            return real("127.0.0.1", *others, **options)
        raise socket.gaierror(socket.EAI_NONAME, "Name or service not known")

    monkeypatch.setattr(socket, "getaddrinfo", look_up)
