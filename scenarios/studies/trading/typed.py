"""Reads a deal from one typed line, such as `Pant at 15cr for Kuldeep` or `sell Harshal to GT for 1cr cash`.

The line is read as a list of players, fees, cash and teams. Who holds each player says which way he moves, so the
order of the two sides does not matter.
"""

import re
from dataclasses import dataclass, field

from scenarios.studies.trading.deal import Deal, Move
from simulator.league.auction import Auction
from simulator.league.errors import UserError
from simulator.league.money import crore, parse_money
from simulator.league.teams import find_team, franchise
from simulator.records.files.problems import errors_from
from simulator.records.roster import Roster

_EXAMPLE = 'Write it as in "Pant at 15cr for Kuldeep + 2cr cash" or "Harshal to GT at 4cr".'
_SIDES = re.compile(r"\b(?:in (?:exchange|return) for|for|gets?|receives?)\b|<?[-=]+>|[↔⇄;]", re.IGNORECASE)
_ITEMS = re.compile(r"\b(?:and|plus|with)\b|[+&]|,(?!\d{3}\b)", re.IGNORECASE)
_VERBS = re.compile(r"^\s*(?:we\b\s*)?(?:(?:trade|swap|sell|buy|give|send|sign|offer|pay)s?\b)?", re.IGNORECASE)
_AMOUNT = re.compile(
    r"(?:\b(?:at|on)\s+(?:a\s+fee\s+of\s+)?|[@=]\s*|(?<![\w#@.-]))(?:₹|rs\.?|inr)?\s*"
    r"(-?(?:\d[\d,]*)?\.?\d+\s*(?:crores?|cr|lakhs?|lacs?|l|points?|pts?)?)(?![\w-])\.?",
    re.IGNORECASE,
)
_TEAM = re.compile(r"\b(?:to|from)\s+(.+)$", re.IGNORECASE)
_CASH = re.compile(r"\b(?:in\s+)?cash\b|\bnothing\b|\(\s*\)", re.IGNORECASE)


@dataclass
class _Side:
    """What is written on one side of `for`. `cash_lakh` is an amount that is not beside a name."""

    moves: list[Move] = field(default_factory=list)
    cash_lakh: int = 0
    says_cash: bool = False


def read_deal(auction: Auction, team: str, line: str) -> Deal:
    """The deal that `line` describes, in which `team` must take part."""
    with errors_from(f"In the deal {line!r}"):
        return _Reader(auction, team).read(line)


def find_held(roster: Roster, name: str) -> int:
    """The index of a held player. Namesakes on the list do not make his name ambiguous."""
    auction = roster.auction
    index = roster.find(name, range(len(auction.lots), len(auction.players)))
    if not auction.held_at(index):
        raise UserError(f"{auction.players[index].name} is on the auction list, and no team holds him to trade.")
    return index


class _Reader:
    def __init__(self, auction: Auction, team: str) -> None:
        self.auction, self.team, self.roster = auction, team, Roster(auction)
        self.named_teams: set[str] = set()

    def read(self, line: str) -> Deal:
        sides = [self._side(text) for text in _SIDES.split(line.strip().strip("\"'“”"))]
        sides = [side for side in sides if side.moves or side.cash_lakh]
        moves = [move for side in sides for move in side.moves]
        if not moves:
            raise UserError(f"no player is named. {_EXAMPLE}")
        if len({move.player for move in moves}) < len(moves):
            raise UserError("a player is named twice.")
        # The press writes "traded for 4 crore" of a player's fee.
        if len(moves) == 1 and moves[0].fee_lakh is None and not (last := sides[-1]).moves and not last.says_cash:
            moves, last.cash_lakh = [Move(moves[0].player, last.cash_lakh)], 0
        self._check_fees(moves)
        gives = tuple(move for move in moves if self._holder(move) == self.team)
        gets = tuple(move for move in moves if move not in gives)
        cash = sum(side.cash_lakh * (1 if self._we_pay(side, gives, gets) else -1) for side in sides if side.cash_lakh)
        return Deal(self.team, self._partner(moves), gives, gets, cash)

    def _side(self, text: str) -> _Side:
        side = _Side(says_cash="cash" in text.lower())
        for item in _ITEMS.split(text):
            amounts = [] if self.roster.as_listed(item) else _AMOUNT.findall(item)
            if len(amounts) > 1:
                raise UserError(f"{item.strip()!r} has two amounts. {_EXAMPLE}")
            lakh = parse_money(amounts[0]) if amounts else None
            name = _VERBS.sub("", _CASH.sub("", _AMOUNT.sub(" ", item) if amounts else item)).strip(" .")
            if named := _TEAM.search(name):
                self.named_teams.add(find_team(self.auction, named[1]))
                name = name[: named.start()].strip()
            if name and (name.upper() in self.auction.codes or franchise(name)):
                self.named_teams.add(find_team(self.auction, name))
                name = ""
            if name:
                side.moves.append(Move(find_held(self.roster, name), lakh))
            else:
                side.cash_lakh += lakh or 0
        return side

    def _holder(self, move: Move) -> str:
        return self.auction.held[move.player - len(self.auction.lots)].team

    def _partner(self, moves: list[Move]) -> str:
        others = sorted({*map(self._holder, moves), *self.named_teams} - {self.team})
        holders = "; ".join(f"{self._holder(move)} hold {self.auction.players[move.player].name}" for move in moves)
        if not others:
            raise UserError(f"{holders}. Name a player of another team, or the buyer, as in 'to TEAM'.")
        if len(others) > 1:
            raise UserError(f"a deal is between {self.team} and one other team, not {' and '.join(others)}. {holders}.")
        return others[0]

    def _we_pay(self, side: _Side, gives: tuple[Move, ...], gets: tuple[Move, ...]) -> bool:
        """Cash goes the same way as the players beside it, or else to the only team that gives up a player."""
        ours = {move in gives for move in side.moves}
        if len(ours) == 1:
            return ours.pop()
        if gives and gets:
            raise UserError(f"it is not clear who pays the cash. Put it beside the payer's players. {_EXAMPLE}")
        return bool(gets)

    def _check_fees(self, moves: list[Move]) -> None:
        for move in moves:
            if move.fee_lakh is not None and move.fee_lakh < (least := max(self.auction.lowest_base, 1)):
                name = self.auction.players[move.player].name
                raise UserError(f"{name} cannot be paid less than the lowest base price, {crore(least)}.")
