"""What was public about each player before an auction, apart from his matches: his listing and earlier prices."""

from datetime import date

import numpy as np
import pandas as pd

from simulator.league.auction import Auction
from simulator.league.players import Bowling, Role
from simulator.records.past import Past
from simulator.valuation.form import days

# Sums of money are shares of a season's limit, so that years and currencies compare.
# Early sales come with no limit: the top price of a year has been about this share of it.
TOP_PRICE_SHARE = 0.18
# The lowest base price, as a share of the limit: 20 lakh of 80 crore, and 30 of 120.
LOWEST_PRICE = 0.0025
# A price says little once its contract has run out.
_CONTRACT_YEARS = 4
_FIRST_TRAINING_SEASON = 2009


def season_limit(auction: Auction) -> float:
    """Lakh that a team may spend on its whole squad: the stated limit, or else the mean of purse plus fees."""
    in_play = sum(team.purse_lakh for team in auction.teams) + sum(held.fee_lakh for held in auction.held)
    return auction.rules.purse_limit_lakh or max(in_play / max(len(auction.teams), 1), 1)


def price_history(past: Past) -> pd.DataFrame:
    """Every earlier sale and retention fee, oldest first: `season`, `id`, `key` and `price`, a share of the limit."""
    early = past.early_sales
    scaled = TOP_PRICE_SHARE * early["price"] / early.groupby("season")["price"].transform("max")
    rows: list[tuple[object, ...]]
    rows = list(zip(early["season"], early["cricsheet_id"], [None] * len(early), scaled, strict=True))
    for auction, results in past.auctions:
        paid = [(auction.player(sale.player), sale.price_lakh) for sale in results.sales]
        paid += [(held.player, held.fee_lakh) for held in auction.held if held.fee_lakh]
        limit = season_limit(auction)
        rows += [(auction.season, player.cricsheet_id, player.key, lakh / limit) for player, lakh in paid]
    return pd.DataFrame(rows, columns=["season", "id", "key", "price"]).astype({"id": object, "key": object})


def _last_price(history: pd.DataFrame, season: int, by: str, who: pd.Series) -> pd.Series:
    recent = history[history["season"].between(season - _CONTRACT_YEARS, season - 1)].dropna(subset=by)
    return who.map(recent.groupby(by)["price"].last()).astype(float)


def listed_facts(auction: Auction, history: pd.DataFrame) -> pd.DataFrame:
    """Returns a row for each of `auction.players`, with NaN for what the list does not give.

    `asked` is a listed player's base price and a held one's fee. `set_rank` runs from 0, the first set, to 1.
    """
    players, lots, limit = auction.players, auction.lots, season_limit(auction)
    sets = pd.Series([np.nan if "set_no" in lot.inferred else lot.set_no for lot in lots], dtype=float)
    asked = [lot.base_price_lakh for lot in lots] + [held.fee_lakh or np.nan for held in auction.held]
    facts = pd.DataFrame(
        {
            "id": pd.Series([player.cricsheet_id for player in players], dtype=object),
            "key": pd.Series([player.key for player in players], dtype=object),
            "role": [str(player.role) for player in players],
            "overseas": [player.overseas for player in players],
            "age": np.array([player.age(auction.date) for player in players], dtype=float),
            "spin": [np.nan if p.bowling is None else float(p.bowling is not Bowling.PACE) for p in players],
            "held": np.arange(len(players)) >= len(lots),
            "asked": np.array(asked, dtype=float) / limit,
            "set_rank": sets.rank(pct=True).reindex(range(len(players))),
        }
    )
    stated = pd.Series([lot.last_fee_lakh / limit or np.nan for lot in lots], dtype=float).reindex(facts.index)
    facts["last_price"] = stated.fillna(_last_price(history, auction.season, "key", facts["key"]))
    facts["by_id"] = _last_price(history, auction.season, "id", facts["id"])
    return facts.assign(season=auction.season, day=days(auction.date), mega=auction.rules.mega, on_list=True)


def unlisted_facts(past: Past, played: pd.DataFrame, history: pd.DataFrame) -> pd.DataFrame:
    """Returns facts like `listed_facts` for seasons with no list, inferred for all who were bought or `played`."""
    rows = past.appearances
    seasons = set(played.index.get_level_values("season")) - {auction.season for auction, _ in past.auctions}
    seasons = {season for season in seasons if season >= _FIRST_TRAINING_SEASON}
    sold = past.early_sales.dropna(subset="cricsheet_id").rename(columns={"cricsheet_id": "id"})
    facts = pd.concat([sold[["season", "id"]], played.reset_index(names=["season", "id"])[["season", "id"]]])
    facts = facts[facts["season"].isin(seasons)].drop_duplicates().reset_index(drop=True).astype({"id": object})

    rows = rows[rows["player"].isin(facts["id"])]
    abroad = ~(rows["competition"].isin(["ipl", "sma"]) | (rows["team"] == "India"))
    usual = rows[["bat_balls", "bowl_balls", "stumpings"]].assign(abroad=abroad).groupby(rows["player"]).mean()
    usual = usual.reindex(facts["id"]).reset_index(drop=True)
    bowls, bats = usual["bowl_balls"] >= 6, usual["bat_balls"] >= 6
    keeps = usual["stumpings"] > 0.03
    role = np.select([keeps, bowls & bats, bats], [Role.KEEPER, Role.ALLROUNDER, Role.BATTER], Role.BOWLER)
    facts = facts.assign(role=role, overseas=usual["abroad"] > 0.1, age=np.nan, spin=np.nan)
    bought = list(zip(sold["season"], sold["id"], strict=True))
    facts["held"] = ~pd.MultiIndex.from_frame(facts[["season", "id"]]).isin(bought)
    for season, group in facts.groupby("season"):
        facts.loc[group.index, "by_id"] = _last_price(history, int(str(season)), "id", group["id"])
    new_year = days([date(season, 1, 1) for season in facts["season"]])
    return facts.assign(asked=np.nan, set_rank=np.nan, last_price=np.nan, day=new_year, mega=False, on_list=False)
