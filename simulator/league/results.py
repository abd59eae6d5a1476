"""What happened at an auction, in a type of its own so that no forecast is handed it by accident."""

from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class Sale:
    """`player` is the player's key."""

    player: str
    team: str
    price_lakh: int
    rtm: bool = False
    underbidder: str | None = field(default=None, compare=False)  # noted only on a live day


@dataclass(frozen=True, slots=True)
class LastBid:
    """The highest that one team went for one player."""

    player: str
    team: str
    lakh: int
    won: bool


@dataclass(frozen=True)
class Results:
    """`order` has the key of every player known to have been called, sold or not, at his last call.

    Where the record has no order of sale it is inferred, so as to leave the recorded bids legal.
    """

    sales: tuple[Sale, ...]
    bids: tuple[LastBid, ...] = ()
    order: tuple[str, ...] = ()
    order_inferred: bool = False


@dataclass(frozen=True)
class Progress:
    """How far an auction has got: its sales, the keys of those passed over, and who is called next, if known.

    `recalls` has an entry for each recall round that has begun: the keys of those called in it so far.
    """

    sales: tuple[Sale, ...] = ()
    passed: tuple[str, ...] = ()
    on_block: str | None = None
    recalls: tuple[tuple[str, ...], ...] = ()
