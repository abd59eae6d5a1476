import pytest

from scenarios.studies.whatif import whatif
from simulator.league.errors import UserError
from simulator.records.auctions import open_auction


@pytest.mark.parametrize(
    ("year", "team", "name", "purse", "cards"),
    [("2025", "CSK", "Ravindra Jadeja", 5500 + 1800, 2), ("2026", "KKR", "Rinku Singh", 6430 + 1800, 0)],
)
def test_a_release_is_written_as_an_auction_that_differs_in_nothing_else(tmp_path, year, team, name, purse, cards):
    whatif({"auction": year, "release": [name], "runs": 2}, folder=tmp_path / "after")
    old, new = open_auction(year), open_auction(tmp_path / "after")
    assert (new.date, new.season, new.rules) == (old.date, old.season, old.rules)
    assert [(s.code, s.purse_lakh, s.rtm_cards) for s in new.teams if s not in old.teams] == [(team, purse, cards)]
    assert set(new.players) == set(old.players)
    assert {lot.player.name for lot in new.lots} - {lot.player.name for lot in old.lots} == {name}


def test_a_folder_with_anything_in_it_is_not_overwritten(tmp_path):
    (tmp_path / "lots.csv").write_text("mine")
    with pytest.raises(UserError, match="not overwritten"):
        whatif({"auction": "2025", "runs": 2}, folder=tmp_path)
    assert (tmp_path / "lots.csv").read_text() == "mine"
