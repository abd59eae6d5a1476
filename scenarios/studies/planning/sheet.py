"""The plan as a bid sheet, which a strategist can edit and any command can play."""

import json
from pathlib import Path

import numpy as np
import pandas as pd

from scenarios.reports.files import check_file, save, save_csv
from scenarios.reports.findings import Findings
from scenarios.studies.planning.advice import Adviser
from simulator.records.roster import Roster
from simulator.squad.brief import BY_POSITION, NUMBERS, Brief
from strategies.bid_sheet_file import ANYONE_ELSE, BRIEF

_HOW_TO_EDIT = [
    "Change any limit, and add or delete rows. No bid goes above a player's limit, and 0 is never to bid.",
    "Once the side has bought as many of a group as Take says, it stops bidding for the others in it.",
    "Places that the sheet leaves open are filled by the optimizer, with the money that the sheet does not need.",
    f"A row named {ANYONE_ELSE} gives the most that it may bid for any one of those.",
    f"A row that starts {BRIEF!r} is a line of the team brief, which it keeps to.",
]
# Stated, since a sheet with no target has no row from which to infer them.
_TYPES = {"max_bid_lakh": "Int64", "take": "Int64", "expected_price_lakh": "Int64"}


def sheet_table(adviser: Adviser, targets: pd.DataFrame) -> pd.DataFrame:
    """The bid sheet for `targets`, which is indexed by lot.

    Each position is a group, which takes as many of its targets as we usually end up buying.
    """
    seat, auction = adviser.seat, adviser.seat.auction
    roster, priced = Roster(auction), targets[targets["walk_away_lakh"].fillna(0) > 0]
    group = priced["place"].mask(priced["basis"] == "locked")
    usual = pd.Series(adviser.room.p_ours[priced.index], priced.index).groupby(group).transform("sum")
    sheet = pd.DataFrame(
        {
            "name": [_unique_name(roster, lot) for lot in priced.index],
            "max_bid_lakh": priced["bid_to_lakh"],
            "group": group,
            "take": np.ceil(usual - 0.25).clip(lower=1).astype("Int64"),
            "expected_price_lakh": priced["expected_lakh"].astype("Int64"),
            "why": priced["why"],
        }
    )
    # The optimizer that fills the other slots is not told the brief, so the sheet has to carry it.
    named = [*seat.brief.exclude, *seat.brief.price_caps]
    bound = [lot for lot in dict.fromkeys(named) if lot < len(seat.most) and lot not in priced.index]
    rest = [
        {"name": _unique_name(roster, lot), "max_bid_lakh": adviser.quick(lot).lakh, "why": "Limited by the brief."}
        for lot in bound
    ]
    if seat.brief.max_price is not None:
        rest.append({"name": ANYONE_ELSE, "max_bid_lakh": seat.brief.max_price, "why": "Limited by the brief."})
    rest += [{"name": f"{BRIEF} {line}", "why": "From the brief."} for line in _brief_lines(seat.brief, roster)]
    return pd.concat([sheet, pd.DataFrame(rest)], ignore_index=True).astype(_TYPES)


def _unique_name(roster: Roster, index: int) -> str:
    auction = roster.auction
    name = auction.players[index].name
    held = index >= len(auction.lots)
    return name if held or roster.matches(name) == [index] else f"{name} (#{auction.lots[index].list_no})"


def _brief_lines(brief: Brief, roster: Roster) -> list[str]:
    """As lines of TOML, what the brief asks of the squad as a whole."""
    asked: dict[str, object] = {
        key: [_unique_name(roster, one) for one in getattr(brief, key)] for key in ("captain", "plays")
    }
    asked |= {key: getattr(brief, key) for key in NUMBERS if getattr(brief, key) != getattr(Brief, key)}
    asked |= {f'{key}."{name}"': least for key in BY_POSITION for name, least in getattr(brief, key).items()}
    return [f"{key} = {json.dumps(value, ensure_ascii=False)}" for key, value in asked.items() if value != []]


def save_sheet(plan: Findings, path: str | Path) -> None:
    """Write a plan's bid sheet as `.csv` or `.xlsx`."""
    if check_file(Path(path), ".csv", ".xlsx").suffix.lower() == ".csv":
        save_csv(plan["bid_sheet"], path)
    else:
        save(Findings(plan.title, _HOW_TO_EDIT, {"bid_sheet": plan["bid_sheet"]}, provenance=plan.provenance), path)
