import subprocess

import pytest

from simulator.engine import precompile
from simulator.records.auctions import open_auction

AUCTION = open_auction("2026")


@pytest.fixture
def started(monkeypatch):
    processes = []

    def start(*arguments, **options):
        processes.append(subprocess.Popen(*arguments, **options))
        return processes[-1]

    monkeypatch.setattr(precompile, "Popen", start)
    monkeypatch.setattr(precompile, "awaits_caching", lambda kernel: True)
    return processes


def test_the_second_process_runs_the_auction_to_its_end(started):
    with precompile.compiling_ahead(AUCTION, workers=2):
        assert started[0].wait() == 0


def test_the_second_process_ends_when_the_first_fails(started):
    with pytest.raises(KeyboardInterrupt), precompile.compiling_ahead(AUCTION, workers=2):
        raise KeyboardInterrupt
    assert started[0].poll() is not None


def test_one_worker_starts_no_second_process(started):
    with precompile.compiling_ahead(AUCTION, workers=1):
        assert not started
