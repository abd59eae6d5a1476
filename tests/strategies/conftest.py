import pytest

from scenarios.studies.opening import open_board
from strategies.strategy import Briefing


@pytest.fixture(scope="session")
def eve():
    """The eve of the 2025 auction."""
    return Briefing(open_board("2025"))
