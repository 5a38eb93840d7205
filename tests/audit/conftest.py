import pytest
import time_machine
from support.audits import NOW, small_audit


@pytest.fixture
def clock():
    with time_machine.travel(NOW) as traveller:
        yield traveller


@pytest.fixture
def small(tmp_path, monkeypatch, clock):
    """The audit in small.toml, in the working folder, on a day of its window."""
    monkeypatch.chdir(tmp_path)
    return small_audit(tmp_path)
