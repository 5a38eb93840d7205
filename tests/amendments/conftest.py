import pytest
from support.studies import assistant, command, tickets


@pytest.fixture
def study(tmp_path, provider):
    """A finished study of three museums, all answered with 14.50 EUR."""
    study = tickets(tmp_path, 3, assistant(provider))
    command("run", study)
    return study
