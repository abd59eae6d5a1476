from dataclasses import replace

import pandas as pd
import pytest

from simulator.records.auctions import open_auction, open_results, shipped_auctions
from simulator.records.files.problems import InputWarning
from simulator.records.links import linking
from simulator.records.links.linked import with_ids
from simulator.records.matches.record import whole_record


def relinked(auction, known):
    return linking.link(with_ids(auction, dict.fromkeys(auction.index_of)), set(auction.index_of), known).ids


@pytest.fixture(scope="module")
def links():
    return relinked(open_auction("2025"), shipped_auctions())


def test_a_list_without_ids_is_linked_again(links):
    truth = {player.key: player.cricsheet_id for player in open_auction("2025").players}
    sold = [sale.player for sale in open_results("2025").sales if truth[sale.player]]
    assert sum(links.get(key) == truth[key] for key in sold) >= 0.97 * len(sold)
    assert sum(found != truth[key] for key, found in links.items()) < 0.005 * len(links)


def test_later_matches_and_lists_change_no_link_to_an_earlier_record(links, monkeypatch):
    auction, rows = open_auction("2025"), whole_record().appearances
    past = rows[rows["date"] < pd.Timestamp(auction.date)]
    monkeypatch.setattr(whole_record(), "appearances", past)
    played = set(past["player"])
    earlier = relinked(auction, [old for old in shipped_auctions() if old.date < auction.date])
    assert {k: v for k, v in earlier.items() if v in played} == {k: v for k, v in links.items() if v in played}


def test_women_are_linked_to_women_only():
    auction = open_auction("2026")
    lot = auction.lots[0]
    people = [
        replace(lot.player, key=n, name=n, country="India", born=None) for n in ("Smriti Mandhana", "Virat Kohli")
    ]
    lots = tuple(replace(lot, player=player) for player in people)
    women = replace(auction, lots=lots, held=(), rules=replace(auction.rules, gender="female"))
    assert list(relinked(women, shipped_auctions())) == ["Smriti Mandhana"]


def test_a_doubtful_link_waits_for_the_users_answer(tmp_path):
    (tmp_path / "auction.toml").write_text("date = 2017-02-20\n[rules]\nsquad_min = 0\n")
    (tmp_path / "teams.csv").write_text("team,purse\nA,5cr\n")
    (tmp_path / "lots.csv").write_text("name,role,price\nVirat Kohli,batter,2cr\nHarmeet Singh,bowler,20L\n")
    with pytest.warns(InputWarning, match="doubtful"):
        assert [player.cricsheet_id for player in open_auction(tmp_path).players] == ["ba607b88", None]
    doubts = pd.read_csv(tmp_path / "links.csv", dtype=str)
    assert set(doubts["name"]) == {"Harmeet Singh"}
    doubts.assign(same=["yes"] + ["no"] * (len(doubts) - 1)).to_csv(tmp_path / "links.csv", index=False)
    assert open_auction(tmp_path).players[1].cricsheet_id == doubts["cricsheet_id"][0]


def test_one_word_links_a_well_known_player_and_asks_about_a_shared_name_or_a_nickname(tmp_path):
    (tmp_path / "auction.toml").write_text("date = 2025-02-01\n[rules]\nsquad_min = 0\n")
    (tmp_path / "teams.csv").write_text("team,purse\nA,5cr\n")
    rows = ["bumrah,,", "Ruturaj,,", "Sharma,,", "MSD,,", "Xavi,,", "Klaasen,India,", "Siraj,,2004-05-06"]
    (tmp_path / "lots.csv").write_text("name,country,dob,base price\n" + "".join(f"{row},20L\n" for row in rows))
    with pytest.warns(InputWarning):
        linked = {player.name: player.cricsheet_id for player in open_auction(tmp_path).players if player.cricsheet_id}
    real = {player.name: player.cricsheet_id for player in open_auction("2025").players}
    assert linked == {"bumrah": real["Jasprit Bumrah"], "Ruturaj": real["Ruturaj Gaikwad"]}
    doubts = pd.read_csv(tmp_path / "links.csv", dtype=str).groupby("name")["cricsheet_id"].agg(set)
    assert real["Rohit Sharma"] in doubts["Sharma"]
    assert doubts["MSD"] == {real["MS Dhoni"]}


def test_a_player_of_tests_alone_is_linked(tmp_path):
    (tmp_path / "auction.toml").write_text("date = 2026-12-16\n[rules]\nsquad_min = 0\n")
    (tmp_path / "teams.csv").write_text("team,purse\nA,5cr\n")
    (tmp_path / "lots.csv").write_text("name,role,country,price\nKraigg Brathwaite,batter,West Indies,1cr\n")
    assert open_auction(tmp_path).players[0].cricsheet_id == "7d5af2ea"
