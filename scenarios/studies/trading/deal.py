"""A deal between two teams, and the auction that follows it."""

from dataclasses import dataclass

from scenarios.studies.whatifs.moves import traded, with_contracts
from simulator.league.auction import Auction, Held
from simulator.league.money import crore
from simulator.league.retention import newly_broken


@dataclass(frozen=True)
class Move:
    """A held player who changes teams, by his index in `auction.players`. With no `fee_lakh` he keeps his contract."""

    player: int
    fee_lakh: int | None = None


@dataclass(frozen=True)
class Deal:
    """`team` sends `gives` to `partner`, and receives `gets`.

    `cash_lakh` is a transfer fee that `team` pays once, or receives if it is negative. It passes between the owners,
    and so is outside both purses.
    """

    team: str
    partner: str
    gives: tuple[Move, ...] = ()
    gets: tuple[Move, ...] = ()
    cash_lakh: int = 0

    def contracts(self, auction: Auction) -> list[tuple[Held, Held]]:
        """Each player's old and new contract: those whom we get, then those whom we give."""
        return [
            (old := auction.held[move.player - len(auction.lots)], traded(old, to, move.fee_lakh))
            for moves, to in ((self.gets, self.team), (self.gives, self.partner))
            for move in moves
        ]

    def applied(self, auction: Auction) -> Auction:
        """The auction with the new contracts and purses. Every player keeps his index."""
        return with_contracts(auction, [new for _, new in self.contracts(auction)])

    def breaks(self, auction: Auction) -> list[str]:
        """A sentence for each rule on purses, squads or retentions that the deal breaks."""
        return newly_broken(auction, self.applied(auction))

    def sides(self, auction: Auction) -> tuple[str, str]:
        """What we give and what we get, in words that `read_deal` reads back."""

        def side(moves: tuple[Move, ...], cash_lakh: int) -> str:
            parts = [
                auction.players[move.player].name + ("" if move.fee_lakh is None else f" at {crore(move.fee_lakh)}")
                for move in moves
            ]
            return " + ".join(parts + [f"{crore(cash_lakh)} cash"] * (cash_lakh > 0)) or "nothing"

        return side(self.gives, self.cash_lakh), side(self.gets, -self.cash_lakh)

    def line(self, auction: Auction) -> str:
        """The whole deal as one line for `--deal`."""
        gives, gets = self.sides(auction)
        return f"{gives} for {gets}" + ("" if self.gets else f" to {self.partner}")
