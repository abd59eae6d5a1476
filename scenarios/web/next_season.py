"""Makes next season's auction before its list is out. It runs in a worker."""

from pathlib import Path

from scenarios.studies.new import new
from simulator.records.auctions import open_auction, shipped_auctions
from simulator.records.next_auction.draft import mega_is_due, same_league


def make_next_auction(folder: Path, source: str | Path) -> None:
    """Guesses the retentions if a mega auction is due, and otherwise the releases, so that it has a list to sell."""
    old = open_auction(source)
    mega = mega_is_due(old.season + 1, [*same_league(old, shipped_auctions(old.league)), old])
    new(folder, source, mega=mega, releases=not mega)
