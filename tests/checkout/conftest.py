import pytest
from support.browsers import chromium_path, headless_path


@pytest.fixture(scope="session")
def chromium():
    return str(chromium_path())


@pytest.fixture(scope="session")
def headless():
    return str(headless_path())
