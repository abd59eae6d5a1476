"""Where the shipped auctions are, and their names."""

from pathlib import Path

from simulator.league.leagues import IPL, League

SHIPPED = Path(__file__).parent / "data" / "auctions"


def shipped_names(league: League = IPL) -> tuple[str, ...]:
    """One league's shipped auctions, oldest first."""
    return tuple(sorted(path.name for path in SHIPPED.glob(f"{league.auction_prefix}[0-9]*/")))
