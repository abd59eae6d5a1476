"""The kinds of entry in an auction day's journal, and the state that they leave after undos and corrections.

A `player` is his key, a `team` its code, and a `number` that of an earlier row. An entry's class name is stored as its
tag, so it cannot change.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, NamedTuple

from msgspec import Struct, structs

from simulator.league.results import Progress, Sale


class _Entry(Struct, frozen=True, tag=str.lower, tag_field="kind", forbid_unknown_fields=True):
    pass


class Sold(_Entry, frozen=True):
    """A sale. `rtm` is whether it was by right to match."""

    player: str
    team: str
    price_lakh: int
    rtm: bool = False
    underbidder: str | None = None


class Passed(_Entry, frozen=True):
    """The player went unsold."""

    player: str


class Marked(_Entry, frozen=True):
    """The user locked or excluded the player, or took that back."""

    player: str
    mark: Literal["lock", "exclude", "free"]


class Rated(_Entry, frozen=True):
    """The user's own rating. With neither `impact` (runs) nor `grade`, the original rating is restored."""

    player: str
    impact: float | None = None
    grade: str | None = None


Fact = Sold | Passed | Marked | Rated


class Corrected(_Entry, frozen=True):
    """Replaces the row `number` with `entry`, or with none strikes it out."""

    number: int
    entry: Fact | None = None


class Underbid(_Entry, frozen=True):
    """Names the underbidder of the sale in row `number`."""

    number: int
    team: str


class Called(_Entry, frozen=True):
    """The player comes on the block. None clears the block."""

    player: str | None


class FrozenPrice(Struct, frozen=True):
    """Our walk-away price at an ask. It then stays fixed for the lot, unless it is a `provisional` estimate."""

    lakh: int
    low_lakh: int
    high_lakh: int
    basis: Literal["quick", "played out"]
    provisional: bool = False


class Asked(_Entry, frozen=True):
    """The asking price for the player on the block."""

    player: str
    ask_lakh: int
    figure: FrozenPrice


class Answered(_Entry, frozen=True):
    """In practice mode, our limit for the `call`th lot. One that is not `firm` is asked again if it is outbid.

    `advised_lakh` is the final raise that the page advised, if that was the question.
    """

    call: int
    question: Literal["bid", "match", "raise", "finish"]
    lakh: int
    firm: bool
    advised_lakh: int | None = None


class Undone(_Entry, frozen=True):
    """Takes back all the rows of a move."""

    move: int


Entry = Fact | Corrected | Underbid | Called | Asked | Answered | Undone


class JournalRow(NamedTuple):
    """Rows written together share a `move`, the number of the first of them, and are undone together."""

    number: int
    move: int
    entry: Entry


@dataclass(frozen=True)
class Block:
    """The player on the block. `ask_lakh` is None until bidding opens, and `figure` until our price is frozen."""

    player: str
    ask_lakh: int | None = None
    figure: FrozenPrice | None = None


@dataclass(frozen=True)
class EffectiveEntries:
    """The journal's rows, and what is in effect once undos and corrections are applied."""

    rows: Sequence[JournalRow] = ()

    def after(self, entries: Iterable[Entry]) -> "EffectiveEntries":
        """These rows with one more move, made of `entries`."""
        move = len(self.rows) + 1
        return EffectiveEntries(
            (*self.rows, *(JournalRow(number, move, entry) for number, entry in enumerate(entries, move)))
        )

    @cached_property
    def kept(self) -> list[JournalRow]:
        """The rows that have not been undone."""
        undone = {row.entry.move for row in self.rows if isinstance(row.entry, Undone)}
        return [row for row in self.rows if row.move not in undone]

    @cached_property
    def facts(self) -> dict[int, Fact]:
        """The sales, passes, marks and ratings in effect, by row number, in order."""
        facts: dict[int, Fact] = {}
        for number, _, entry in self.kept:
            if isinstance(entry, Fact):
                facts[number] = entry
            elif isinstance(entry, Corrected) and entry.entry:
                facts[entry.number] = entry.entry
            elif isinstance(entry, Corrected):
                del facts[entry.number]
            elif isinstance(entry, Underbid) and isinstance(sale := facts.get(entry.number), Sold):
                facts[entry.number] = structs.replace(sale, underbidder=entry.team)
        return facts

    @cached_property
    def hammers(self) -> list[Sold | Passed]:
        return [fact for fact in self.facts.values() if isinstance(fact, Sold | Passed)]

    @cached_property
    def answers(self) -> list[Answered]:
        return [row.entry for row in self.kept if isinstance(row.entry, Answered)]

    @cached_property
    def revision(self) -> int:
        """The number of the last row that did more than change the asking price."""
        return next((row.number for row in reversed(self.rows) if not isinstance(row.entry, Asked)), 0)

    @property
    def last_move(self) -> int | None:
        """The move that an undo would take back."""
        for _, move, entry in reversed(self.kept):
            if isinstance(entry, Fact | Corrected | Answered):
                return move
            if isinstance(entry, Underbid) and entry.number in self.facts:
                return move
        return None

    @cached_property
    def block(self) -> Block | None:
        block: Block | None = None
        before: dict[int, Block | None] = {}
        for _, move, entry in self.rows:
            before.setdefault(move, block)
            about_block = block is not None and isinstance(entry, Fact) and entry.player == block.player
            if isinstance(entry, Called):
                block = Block(entry.player) if entry.player else None
            elif isinstance(entry, Asked):
                block = Block(entry.player, entry.ask_lakh, entry.figure)
            elif isinstance(entry, Undone):
                block = before[entry.move]
            elif about_block and isinstance(entry, Sold | Passed):
                block = None
            elif block and (about_block or isinstance(entry, Sold | Corrected)):
                # A frozen price is worked out again after an instruction about him, or a change to the sales before.
                block = replace(block, figure=None)
        sold = block and any(isinstance(fact, Sold) and fact.player == block.player for fact in self.hammers)
        return None if sold else block

    @cached_property
    def progress(self) -> Progress:
        sales = tuple(
            Sale(fact.player, fact.team, fact.price_lakh, fact.rtm, fact.underbidder)
            for fact in self.hammers
            if isinstance(fact, Sold)
        )
        sold = {sale.player for sale in sales}
        passed = dict.fromkeys(fact.player for fact in self.hammers if fact.player not in sold)
        return Progress(sales, tuple(passed), self.block.player if self.block else None)
