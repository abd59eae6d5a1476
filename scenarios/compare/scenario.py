"""The baseline or a variant of a what-if: an auction at some point in its day, and how each team bids."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

from simulator.engine.setup import AuctionSetup
from simulator.league.auction import Auction
from simulator.league.results import Progress
from simulator.squad.brief import Brief
from simulator.valuation.appraisal import reappraise
from simulator.valuation.board import Board
from simulator.valuation.scouting import Report
from strategies.bid_sheet import BidSheet, SheetLine
from strategies.strategy import Briefing, Strategy, seat_teams


@dataclass(frozen=True, eq=False)
class Scenario:
    """`fixations` are the lakh up to which a team bids for a player whatever its strategy, by team and player's key.

    `reports` are the scouting reports applied since the baseline. `descriptions` has a sentence for each change.
    """

    briefing: Briefing
    strategies: Mapping[str, Strategy]
    fixations: Mapping[str, Mapping[str, int]] = field(default_factory=dict)
    reports: tuple[Report, ...] = ()
    descriptions: tuple[str, ...] = ()

    @property
    def board(self) -> Board:
        return self.briefing.board

    @property
    def auction(self) -> Auction:
        return self.briefing.board.auction

    def on(self, board: Board) -> "Scenario":
        """The same scenario on another board. References to players who are not on that board are dropped."""
        old, new, progress = self.auction, board.auction, self.briefing.progress
        listed = {lot.player.key for lot in new.lots}
        progress = Progress(
            progress.sales,
            tuple(key for key in progress.passed if key in listed),
            progress.on_block if progress.on_block in listed else None,
        )
        briefs = {code: _moved(brief, code, old, new) for code, brief in self.briefing.briefs.items()}
        return replace(self, briefing=replace(self.briefing, board=board, progress=progress, briefs=briefs))

    def with_auction(self, auction: Auction) -> "Scenario":
        return self if auction == self.auction else self.on(reappraise(self.board, auction))

    def auction_setup(self) -> AuctionSetup:
        seated, lots = dict(self.strategies), len(self.auction.lots)
        for code, limits in self.fixations.items():
            listed = [key for key in limits if self.auction.index_of.get(key, lots) < lots]
            if lines := tuple(SheetLine(f"@{key}", limits[key]) for key in listed):
                seated[code] = BidSheet(lines, filler=seated[code])
        return seat_teams(self.briefing, seated[self.auction.codes[0]], seated)


def _moved(brief: Brief, team: str, old: Auction, new: Auction) -> Brief:
    """The brief with its player indices translated from the `old` auction to the `new`."""

    def pairs(indices: Iterable[int]) -> dict[int, int]:
        keys = {index: old.players[index].key for index in indices}
        return {index: new.index_of[key] for index, key in keys.items() if key in new.index_of}

    captain, lock, exclude = (tuple(pairs(indices).values()) for indices in (brief.captain, brief.lock, brief.exclude))
    caps = {now: brief.price_caps[was] for was, now in pairs(brief.price_caps).items()}
    # A player who has been released or traded is no longer the coach's to pick.
    plays = tuple(now for now in pairs(brief.plays).values() if now in new.squad(team))
    only_one = tuple(moved for players in brief.at_most_one if len(moved := tuple(pairs(players).values())) > 1)
    return replace(
        brief, captain=captain, plays=plays, lock=lock, exclude=exclude, price_caps=caps, at_most_one=only_one
    )
