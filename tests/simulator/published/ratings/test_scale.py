from dataclasses import replace
from datetime import date

import numpy as np
import pandas as pd
import pytest

from simulator.league.errors import UserError
from simulator.records.auctions import open_auction
from simulator.records.past import before
from simulator.valuation.appraisal import appraise
from simulator.valuation.registry import RATINGS

PUBLISHED = [name for name in RATINGS.entries if name not in ("impact", "record")]


def judgements(path, favourite):
    """One criterion matters nine times as much as each of the others."""
    names = [favourite, *sorted({"runs", "average", "strike rate", "boundaries"} - {favourite})]
    rows = [f"{a},{b},{9 if a == favourite else 1}" for n, a in enumerate(names) for b in names[n + 1 :]]
    path.write_text("\n".join(["criterion,against,times", *rows]))
    return f"topsis-batters:{path}"


@pytest.mark.parametrize("name", PUBLISHED)
def test_every_rating_gives_each_player_an_impact_that_rises_with_his_scores(name):
    auction = open_auction("2025")
    past = before(auction.date)
    rated, ours = RATINGS.create(name).rate(auction, past), RATINGS.create("record").rate(auction, past)
    assert np.isfinite(rated[ours.columns].to_numpy(float)).all()
    assert rated["impact"].corr(ours["impact"], method="spearman") > 0.3
    for _, alike in rated.dropna(subset="bat_score").groupby(pd.Series([p.role for p in auction.players])):
        assert (alike.sort_values("bat_score")["impact_batting"].diff().dropna() >= -1e-9).all()


@pytest.mark.parametrize("name", PUBLISHED)
def test_a_league_that_has_yet_to_play_is_rated_all_the_same(name):
    auction = open_auction("2025")
    first = replace(auction, date=date(2023, 2, 13), rules=replace(auction.rules, gender="female"))
    assert RATINGS.create(name).scores(first, before(first.date, "female")).shape[0] == len(auction.players)


def test_the_board_follows_the_users_judgements_as_the_file_changes(tmp_path):
    auction, best = open_auction("2025"), []
    for favourite in ("runs", "strike rate"):
        board = appraise(auction, rating=judgements(tmp_path / "mine.csv", favourite))
        best.append(auction.players[board.players["score"].idxmax()].name.lower())
    # Gill scored most in the IPL of 2022 to 2024, and Fraser-McGurk fastest.
    assert best == ["shubman gill", "jake fraser-mcgurk"]


def test_a_wrong_name_gets_the_nearest_and_only_topsis_takes_judgements():
    with pytest.raises(UserError, match="Nearest first: network"):
        RATINGS.create("netwrok")
    with pytest.raises(UserError, match="takes no judgements"):
        RATINGS.create("wpa:mine.csv")
