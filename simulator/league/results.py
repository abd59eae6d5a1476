"""What happened at an auction, in a type of its own so that no forecast is handed it by accident."""

from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class Sale:
    """A lot that was sold. `player` is the player's key, and `rtm` is whether a right-to-match card was used."""

    player: str
    team: str
    price_lakh: int
    rtm: bool = False
    underbidder: str | None = field(default=None, compare=False)  # noted only on a live day


@dataclass(frozen=True, slots=True)
class LastBid:
    """The highest bid that one team made for one player."""

    player: str
    team: str
    lakh: int
    won: bool


@dataclass(frozen=True)
class Results:
    """The sales and recorded bids of a finished auction.

    `order` has the key of every player known to have been called, sold or not, in the order of their last calls.
    Where the record has no order of sale, one is inferred in which the recorded bids are legal.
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
