import subprocess
from dataclasses import replace

import pandas as pd
import pytest

from scenarios.studies.new import new
from scenarios.studies.opening import open_board
from scenarios.studies.retention.problem import RetentionChoice, RetentionProblem, rivals_are_full
from scenarios.studies.retention.retain import _with_release_chances, retain
from scenarios.studies.retention.summary import _next_step
from simulator.engine.batches import Effort
from simulator.records.auctions import open_auction
from simulator.records.next_auction.drawn_releases import with_releases_drawn
from strategies.market import Market


@pytest.fixture(scope="module")
def kkr():
    return RetentionProblem(open_board("2025"), "KKR", 3, Market())


@pytest.fixture(scope="module")
def ranking():
    """DC before the 2025 auction, on a short list that leaves it two of its former players."""
    auction = open_auction("2025")
    former = ("Rishabh Pant", "Harry Brook")
    lots = [lot for lot in auction.lots[:150] if lot.previous_team != "DC" or lot.player.name in former]
    return retain(
        replace(auction, lots=tuple(lots)),
        team="Delhi",
        asks={"Brook": "45 cr"},
        refusals=["Pant"],
        keep=["Porel", "Axar"],
        lists=[["Axar", "Porel"]],
        effort=Effort(40),
    )


def test_kkr_pay_57_crore_in_2025_and_are_charged_69(kkr):
    kept = frozenset(held.player.key for held in kkr.held)
    squad = kkr.squad(kept)
    assert (sum(held.fee_lakh for held in squad), sum(held.charge_lakh for held in squad)) == (5700, 6900)
    assert (kkr.team_after(kept).purse_lakh, kkr.team_after(kept).rtm_cards) == (5100, 0)


def test_the_list_as_it_stands_is_the_real_auction(kkr):
    real, rebuilt = kkr.board.auction, kkr.auction(RetentionChoice(frozenset(held.player.key for held in kkr.held)))
    assert (rebuilt.lots, rebuilt.teams, rebuilt.rules) == (real.lots, real.teams, real.rules)
    assert {(held.player, held.fee_lakh) for held in rebuilt.held} == {(h.player, h.fee_lakh) for h in real.held}


def test_a_card_needs_room_for_his_kind(kkr):
    capped = frozenset(held.player.key for held in kkr.held if held.player.capped)
    assert kkr.may_match(capped, "shreyas-iyer")
    assert not kkr.may_match(capped | {"mitchell-starc"}, "shreyas-iyer")
    assert kkr.may_match(capped | {"mitchell-starc"}, "harshit-rana")


def test_refusals_asks_and_musts_are_respected(ranking):
    lists, advice = ranking["lists"], ranking["players"].set_index("name")["advice"]
    assert all("Rishabh Pant" not in kept and {"Axar Patel", "Abishek Porel"} <= set(kept) for kept in lists["keep"])
    assert advice[["Rishabh Pant", "Axar Patel", "Harry Brook"]].tolist() == ["refuses", "must stay", "release"]
    assert (lists["purse_lakh"] + lists["charged_lakh"] == 12000).all()
    assert (lists["players"] + lists["cards"] == 6).all()
    assert ranking["your_lists"][["fees_lakh", "charged_lakh"]].to_numpy().tolist() == [[2050, 2200]]


def test_the_command_to_paste_releases_a_held_player_who_refuses():
    answer = retain("2026", team="KKR", refusals=["Rinku"], effort=Effort(2, jobs=1)).answer
    [command] = (line for line in answer if "warroom whatif" in line)
    assert "--release 'Rinku Singh'" in command


def test_a_card_gets_a_refuser_back_for_less_than_open_bidding(ranking):
    pant = ranking["options"].query("name == 'Rishabh Pant'").set_index("option")
    assert set(pant.index) == {"release", "buy back", "card"}
    assert pant.loc["card", "p_ours"] > 0.9
    assert pant.loc["card", "cost_lakh"] < pant.loc["buy back", "cost_lakh"]


def test_no_list_clearly_beats_the_advised_one(ranking):
    lists = ranking["lists"]
    assert lists["verdict"].iloc[0] == "advised"
    assert lists.loc[lists["wins_gain"] > lists["wins_gain"].iloc[0], "verdict"].isin(["as good", "risky"]).all()
    assert lists.loc[lists["note"] == "as it stands", ["wins_gain", "wins_gain_high"]].to_numpy().tolist() == [[0, 0]]


def test_a_gain_is_the_mean_of_both_bidders_and_no_player_is_advised_against_the_list(ranking):
    lists, advice = ranking["lists"], ranking["players"].set_index("name")["advice"]
    well, usual = lists["best_bidder_gain"], lists["usual_bidder_gain"]
    assert lists["wins_gain"].tolist() == pytest.approx(((well + usual) / 2).tolist())
    assert (well - usual).abs().max() > 0.02
    kept = advice.index.isin(lists["keep"].iloc[0])
    assert "release" not in set(advice[kept])
    assert "keep" not in set(advice[~kept])


def test_before_a_mini_auction_a_release_frees_the_charge(warroom):
    kept = [held.player.name for held in open_auction("2026").held if held.team == "KKR"][1:]
    typed = [part for name in kept for part in ("--keep", name)]
    tables = warroom("retain", "2026", "--team", "KKR", *typed, "--runs", 20, "--json").json
    costs = {row["name"]: (row["fee_lakh"], row["cost_lakh"]) for row in tables["players"]}
    assert (costs["Rinku Singh"], costs["Venkatesh Iyer"]) == ((1300, 1800), (2375, 2375))
    freed = sum(row["charge_lakh"] for row in tables["contracts"] if row["status"] != "held")
    assert 5 + 500 + freed == 6430


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        (["--keep", "Bumrah"], "was not in CSK's squad"),
        (["--ask", "Dube=12"], "could be lakh or crore"),
        (["--win-price", "0 cr"], "more than 0"),
        (["--ask", "Dube"], "Write it as in"),
        (["--keep", "Dube", "--refuses", "Dube"], "Shivam Dube refuses"),
        (["--list", "Dhoni, Rizvi, Rasheed"], "keep_max.uncapped allows 2"),
    ],
)
def test_a_mistake_is_refused_with_its_reason(warroom, typed, words):
    refused = warroom("retain", "2025", "--team", "CSK", *typed)
    assert (refused.code, words in refused.err) == (2, True), refused.err


def test_a_name_stays_one_word_of_text_in_the_command_to_paste(kkr):
    name = 'D\'Arcy "$(Shorty)" Short'
    _, command, _ = _next_step(kkr, pd.Series({"keep": [], "take_back": [], "release": [name]}), "my auction")
    said = subprocess.run(["sh", "-c", command.replace("warroom", r"printf '%s\n'")], capture_output=True, text=True)
    assert said.stdout.splitlines() == ["whatif", "my auction", "--release", name, "--folder", "decided"]


def test_the_lineup_is_that_of_the_advised_list(ranking):
    assert set(ranking["lineup"]["name"]) == set(ranking["lists"]["keep"][0])
    assert any("short of an eleven" in line for line in ranking.answer)


def test_one_who_can_be_bought_back_for_far_less_is_not_kept():
    auction = open_auction("2026")
    others = [held.player.name for held in auction.held if held.team == "LSG" and held.player.name != "Rishabh Pant"]
    auction = replace(auction, lots=tuple(lot for lot in auction.lots if lot.previous_team != "LSG"))
    ranking = retain(auction, team="LSG", keep=others, expected={"Pant": "8 cr"}, effort=Effort(40))
    advised, now = ranking["lists"].iloc[0], ranking["lists"].query("note == 'as it stands'").iloc[0]
    assert advised["release"] == ["Rishabh Pant"]
    money = advised["saved_lakh"] / ranking.provenance["win_price_lakh"]
    assert advised["wins_gain"] == pytest.approx(advised["wins"] - now["wins"] + money, abs=1e-3)


def test_rivals_who_have_released_nobody_are_given_their_chances_of_doing_so(tmp_path):
    new(tmp_path, "2026")
    full = open_auction(tmp_path)
    drawn = with_releases_drawn(_with_release_chances(full, "LSG"), "LSG")
    assert (rivals_are_full(full, "LSG"), rivals_are_full(drawn, "LSG"), drawn.held_by["LSG"]) == (True, False, 25)
