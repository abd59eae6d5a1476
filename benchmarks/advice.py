"""How sane and how good is the default plan, in every seat of every IPL auction whose season has been played?

    python benchmarks/advice.py [--auction 2025 ...] [--team CSK ...] [--skip hindsight rooms]

- prices: targets priced over three times their forecast and 4 crore above it, and quick prices against settled ones.
- hindsight: the plan's bid sheet against the real bids, in expected wins (promised) and in hindsight (delivered).
- rooms: the wins lost by taking the sheet into a room of one kind of rival, against a sheet made for that room.

Every sheet is played on seeds that its plan never saw.
"""

import argparse
import tempfile
from datetime import date
from pathlib import Path

import pandas as pd
from joblib import Parallel, delayed

from scenarios.api import Effort, plan, simulate, tournament
from scenarios.history.hindsight import hindsight
from scenarios.studies.opening import open_board
from scenarios.studies.planning.advice import Adviser
from scenarios.studies.planning.sheet import save_sheet
from simulator.records.past import before
from strategies.strategy import Briefing

PLANNING, PLAYING = Effort(300, jobs=1), Effort(200, seed=9001, jobs=1)
ROOMS = ("balanced", "stars-first", "mvp")


def price_counts(auction: str, team: str, made: object) -> dict[str, float]:
    limit, forecast = (made["targets"][name].astype(float) for name in ("walk_away_lakh", "expected_lakh"))
    adviser, prices = Adviser(Briefing(open_board(auction)), team), made["prices"]
    lots = {lot.list_no: index for index, lot in enumerate(open_board(auction).auction.lots)}
    played = prices[(prices["basis"] == "played out") & (prices["walk_away_lakh"] > 200)]
    quick = played["list_no"].map(lambda number: adviser.quick(lots[number]).lakh) / played["walk_away_lakh"]
    return {
        "targets": len(limit),
        "overpriced": ((limit > 3 * forecast) & (limit > forecast + 400)).sum(),
        "played": len(quick),
        "quick_close": quick.between(0.75, 1.25).sum(),
        "quick_high": (quick > 1.25).sum(),
        "left_lakh": open_board(auction).auction.teams[adviser.seat.index].purse_lakh
        - made["outlook"]["spent_lakh"][0],
        "headline": made["outlook"]["wins_gain"][0],
    }


def against_history(auction: str, team: str, sheet: Path) -> dict[str, float]:
    rows = tournament(auction, [str(sheet), "market"], teams=[team], effort=PLAYING)["strategies"]
    market = rows["strategy"] == "market"
    gains = {}
    for name, column in (("promised", "wins_gain"), ("delivered", "hindsight_gain")):
        ours, usual = rows.loc[~market, column].item(), rows.loc[market, column].item()
        gains |= {f"{name}_over_real": ours, f"{name}_over_market": ours - usual}
    return gains


def wins_lost_in(room: str, auction: str, team: str, sheet: Path) -> float:
    save_sheet(plan(auction, team=team, field=room, effort=PLANNING), own := sheet.with_stem(room))
    tables = (simulate(auction, field=room, strategies={team: str(file)}, effort=PLAYING) for file in (own, sheet))
    made_for_it, general = (table["teams"].set_index("team")["wins"][team] for table in tables)
    return made_for_it - general


def measure(auction: str, team: str, skip: list[str]) -> dict[str, object]:
    made = plan(auction, team=team, effort=PLANNING)
    row = {"auction": auction, "team": team, **price_counts(auction, team, made)}
    with tempfile.TemporaryDirectory() as folder:
        save_sheet(made, sheet := Path(folder) / "sheet.csv")
        if "hindsight" not in skip:
            row |= against_history(auction, team, sheet)
        if "rooms" not in skip:
            row |= {f"lost_in_{room}": wins_lost_in(room, auction, team, sheet) for room in ROOMS}
    return row


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--auction", nargs="+")
    parser.add_argument("--team", nargs="+")
    parser.add_argument("--skip", nargs="+", choices=["hindsight", "rooms"], default=[])
    parser.add_argument("--jobs", type=int, default=-1)
    given = parser.parse_args()
    played = (old.name for old, _ in before(date.max).auctions if hindsight(open_board(old.name)))
    names = given.auction or list(played)
    seats = [
        (name, team) for name in names for team in open_board(name).auction.codes if team in (given.team or [team])
    ]
    rows = pd.DataFrame(Parallel(given.jobs)(delayed(measure)(*seat, given.skip) for seat in seats))
    counts = ["targets", "overpriced", "played", "quick_close", "quick_high"]
    by_auction = rows.drop(columns=["team", *counts]).groupby("auction").mean()
    print(f"{len(rows)} seats\n{rows.groupby('auction')[counts].sum().T.assign(all=rows[counts].sum())}\n")
    summary = by_auction.T.assign(mean=rows[by_auction.columns].mean(), error=by_auction.sem())
    print(summary.round(2).to_string())


if __name__ == "__main__":
    main()
