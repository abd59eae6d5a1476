"""Are walk-away prices right, and does the plan's bid sheet bid as well as the optimizer?

    python benchmarks/walk_away.py 2025 CSK [--against FIELD ...] [--runs N]

On seeds that the plan never saw, each target above 2 crore is bought 25% under his price, bought 25% over it, and
lost. The price is right if the first beats losing him and the second does not, in wins net of money.
"""

import argparse
import tempfile
from pathlib import Path

import pandas as pd

from scenarios.compare.digest import Scoring
from scenarios.compare.harness import Case, compare
from scenarios.studies.opening import open_board
from scenarios.studies.plan import plan
from scenarios.studies.planning.playout import net_wins_at
from scenarios.studies.planning.sheet import save_sheet
from scenarios.studies.planning.team_context import TeamContext
from simulator.engine.batches import Effort
from strategies.catalogue import strategy_from
from strategies.strategy import Briefing, seat_teams

FRESH_SEED = 9001


def check_prices(context: TeamContext, targets: pd.DataFrame, effort: Effort) -> pd.DataFrame:
    lots = {lot.list_no: index for index, lot in enumerate(context.auction.lots)}
    rows = []
    for target in targets[targets["walk_away_lakh"] > 200].to_dict("records"):
        lot, lakh = lots[target["list_no"]], target["walk_away_lakh"]
        prices = [round(0.75 * lakh), min(round(1.25 * lakh), int(context.most[lot]))]
        lost, under, over = net_wins_at(context, lot, [None, *prices], effort).mean(axis=1)
        shown = {name: target[name] for name in ("name", "basis", "walk_away_lakh")}
        rows.append({**shown, "under": under - lost, "over": over - lost, "right": under > lost >= over})
    return pd.DataFrame(rows)


def check_sheet(context: TeamContext, sheet: Path, effort: Effort) -> str:
    names = (str(sheet), "optimizer", "market")
    setups = [seat_teams(context.briefing, context.field, {context.team: strategy_from(name)}) for name in names]
    scoring = Scoring(lambda outcome: context.league_wins(outcome.state), seats=[context.index])
    won = [digest.wins.mean() for digest in compare([Case(setup, scoring) for setup in setups], effort)]
    return "Wins with the bid sheet {:.2f}, as optimizer {:.2f}, as market {:.2f}".format(*won)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("auction")
    parser.add_argument("team")
    parser.add_argument("--against", nargs="+", default=["mixed", "balanced"])
    parser.add_argument("--runs", type=int, default=1500)
    given = parser.parse_args()
    briefing, effort = Briefing(open_board(given.auction)), Effort(given.runs, FRESH_SEED)

    made = plan(given.auction, team=given.team)
    for field in given.against:
        context = TeamContext(briefing, given.team, strategy_from(field))
        table = check_prices(context, made["targets"], effort)
        print(f"\nAgainst {field}: {table['right'].sum()} of {len(table)} are right.\n{table.round(3).to_string()}")
        with tempfile.TemporaryDirectory() as folder:
            save_sheet(made, sheet := Path(folder) / "bids.csv")
            print(check_sheet(context, sheet, effort))


if __name__ == "__main__":
    main()
