"""The plan as a bid sheet, which a strategist can edit and any command can play."""

from pathlib import Path

import numpy as np
import pandas as pd

from scenarios.reports.files import check_file, save, save_csv
from scenarios.reports.findings import Findings
from scenarios.studies.planning.advice import Adviser
from simulator.records.roster import Roster
from strategies.bid_sheet import ANYONE_ELSE

_HOW_TO_EDIT = [
    "Change any limit, and add or delete rows. No bid goes above a player's limit, and 0 is never to bid.",
    "Once the side has bought as many of a group as Take says, it stops bidding for the others in it.",
    "Places that the sheet leaves open are filled by the optimizer, with the money that the sheet does not need.",
    f"A row named {ANYONE_ELSE} gives the most that it may bid for any one of those.",
]


def sheet_table(adviser: Adviser, targets: pd.DataFrame) -> pd.DataFrame:
    """`targets` is indexed by lot. A group is a place, and takes as many of its targets as we usually end with."""
    seat, auction = adviser.seat, adviser.seat.auction
    roster, priced = Roster(auction), targets[targets["walk_away_lakh"].fillna(0) > 0]

    def handle(lot: int) -> str:
        name = auction.players[lot].name
        return name if roster.matches(name) == [lot] else f"{name} (#{auction.lots[lot].list_no})"

    group = priced["place"].mask(priced["basis"] == "locked")
    usual = pd.Series(adviser.room.p_ours[priced.index], priced.index).groupby(group).transform("sum")
    sheet = pd.DataFrame(
        {
            "name": [handle(lot) for lot in priced.index],
            "max_bid_lakh": priced["bid_to_lakh"],
            "group": group,
            "take": np.ceil(usual - 0.25).clip(lower=1).astype("Int64"),
            "expected_price_lakh": priced["expected_lakh"].astype("Int64"),
            "why": priced["why"],
        }
    )
    # The optimizer that fills the other places is not told the brief, so the sheet has to carry its bans and caps.
    named = [*seat.brief.exclude, *seat.brief.price_caps]
    bound = [lot for lot in dict.fromkeys(named) if lot < len(seat.most) and lot not in priced.index]
    rest = [
        {"name": handle(lot), "max_bid_lakh": adviser.quick(lot).lakh, "why": "Limited by the brief."} for lot in bound
    ]
    if seat.brief.max_price is not None:
        rest.append({"name": ANYONE_ELSE, "max_bid_lakh": seat.brief.max_price, "why": "Limited by the brief."})
    return pd.concat([sheet, pd.DataFrame(rest)], ignore_index=True).astype(sheet.dtypes.to_dict())


def save_sheet(plan: Findings, path: str | Path) -> None:
    """Write a plan's bid sheet as `.csv` or `.xlsx`."""
    if check_file(Path(path), ".csv", ".xlsx").suffix.lower() == ".csv":
        save_csv(plan["bid_sheet"], path)
    else:
        save(Findings(plan.title, _HOW_TO_EDIT, {"bid_sheet": plan["bid_sheet"]}, provenance=plan.provenance), path)
