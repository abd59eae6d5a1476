"""One lot of a replayed auction, picked out of the findings of `replay`."""

from dataclasses import dataclass
from typing import Any

from scenarios.reports.findings import Findings
from simulator.league.auction import Auction


@dataclass(frozen=True)
class ReplayedLot:
    """Call `number` of the day, from 1. `calls` has the words for every call, and `events` this one's rows of the log.

    Single bids are left out of those, since only where each team stopped is on record. `sale` is its row of `sales`,
    if he was sold. `purses` is what each team then had left, in lakh.
    """

    number: int
    player: int
    calls: list[str]
    events: list[dict[Any, Any]]
    sale: dict[Any, Any] | None
    purses: dict[str, int]


def replayed_lot(findings: Findings, auction: Auction, number: int) -> ReplayedLot:
    log = findings["log"]
    is_call = log["event"] == "called"
    number = min(max(number, 1), int(is_call.sum()))
    so_far, events = log[is_call.cumsum() <= number], log[is_call.cumsum() == number]
    list_no, sales = events["list_no"].iloc[0], findings["sales"]
    sold = sales[(sales["list_no"] == list_no) & (events["event"] == "sold").any()].to_dict("records")
    count, purses = int((so_far["event"] == "sold").sum()), findings["purses"]
    left = purses[purses["sale"] == count].set_index("team")["purse_lakh"]
    return ReplayedLot(
        number=number,
        player=next(at for at, lot in enumerate(auction.lots) if lot.list_no == list_no),
        calls=log.loc[is_call, "name"].tolist(),
        events=events[~events["event"].isin(["called", "stays out", "bids", "sold", "unsold"])]
        .astype(object)
        .where(events.notna(), None)
        .to_dict("records"),
        sale=sold[0] if sold else None,
        purses={team.code: int(left.get(team.code, team.purse_lakh)) for team in auction.teams},
    )
