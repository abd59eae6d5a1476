"""Squads too small for a side, and lists too short for the squads."""

import json
from dataclasses import replace

import pytest

from scenarios.reports.plain import as_json
from scenarios.studies.plan import plan
from scenarios.studies.retention.retain import retain
from scenarios.studies.simulate import simulate
from scenarios.studies.squad import squad
from scenarios.studies.tournaments.tournament import tournament
from scenarios.studies.tournaments.tune import tune
from scenarios.studies.whatif import whatif
from simulator.engine.batches import Effort
from simulator.league.errors import UserError
from simulator.records.auctions import open_auction

FEW = Effort(10, jobs=1)
RESULTS = ["wins", "p_playoffs", "p_title"]
NO_SIDE = "MI cannot field a side of 11 players, so no wins or odds are given for them."


@pytest.fixture(scope="module")
def auction():
    """Two teams with nobody, one of which has no money, and a list of 24 home and 6 overseas players."""
    real = open_auction("2025")
    home, abroad = ([lot for lot in real.lots if lot.player.overseas == overseas] for overseas in (False, True))
    lots = tuple(sorted(home[:24] + abroad[:6], key=lambda lot: lot.list_no))
    purses = {"CSK": 12000, "MI": 0}
    teams = tuple(replace(team, purse_lakh=purses[team.code]) for team in real.teams if team.code in purses)
    return replace(real, lots=lots, teams=teams, held=())


def test_the_best_squad_of_a_team_with_no_money_has_no_wins_or_odds(auction):
    found = squad(auction, team="MI")
    assert found.answer[0] == NO_SIDE
    assert found["seasons"][RESULTS].isna().all(axis=None)
    assert found["plans"][RESULTS].isna().all(axis=None)
    assert found["league"].set_index("team")["wins"].notna().to_dict() == {"CSK": True, "MI": False}
    with pytest.raises(UserError, match="cannot field a side"):
        squad(auction, team="MI", wins=1)


def test_a_simulation_gives_wins_only_to_teams_that_field_a_side(auction):
    found = simulate(auction, effort=FEW)
    teams = found["teams"].set_index("team")[RESULTS]
    assert teams.loc["MI"].isna().all()
    assert teams.loc["CSK"].notna().all()
    assert NO_SIDE in found.notes


def test_a_what_if_gives_wins_only_in_the_arm_in_which_a_side_is_fielded(auction):
    found = whatif(auction, {"team": "MI", "purse": {"MI": "120 cr"}}, effort=FEW)
    ours = found["teams"].set_index("team").loc["MI"]
    assert ours[["wins_before", "wins_change", "p_title_before"]].isna().all()
    assert 0 < ours["wins_after"] < 14
    assert found.answer[0] == "MI cannot field a side before the change, so their wins are not compared."


def test_a_tournament_leaves_out_a_seat_that_cannot_field_a_side(auction):
    found = tournament(auction, ["balanced"], effort=FEW)
    seats = found["seats"].set_index("team")[["wins_gain", "hindsight_gain", "worst_tenth_gain", "p_playoffs"]]
    assert seats.loc["MI"].isna().all()
    assert found["strategies"]["wins_gain"][0] == pytest.approx(seats.loc["CSK", "wins_gain"])
    assert NO_SIDE in found.notes


def test_a_tournament_with_no_side_in_any_seat_names_no_winner(auction):
    found = tournament(auction, ["balanced", "market"], teams=["MI"], effort=FEW)
    assert found["strategies"][["wins_gain", "p_playoffs", "ahead_in_hindsight"]].isna().all(axis=None)
    assert found.answer == ["No gain can be given, since a squad that would be compared cannot field a side."]


def test_tuning_a_seat_that_cannot_field_a_side_gives_no_gain_and_keeps_the_settings(auction):
    found = tune(auction, "balanced", test="2024", teams=["MI"], trials=5, effort=Effort(2, jobs=1))
    assert found["trials"]["wins_gain"].isna().all()
    assert found["settings"]["tuned"].tolist() == found["settings"]["default"].tolist()
    assert found.answer[0].startswith("The tuning cannot be judged")


def test_retention_gives_no_wins_when_the_list_is_too_short_for_a_side(auction):
    lots = (replace(auction.lots[0], previous_team="CSK"), *auction.lots[1:6])
    found = retain(replace(auction, lots=lots), team="CSK", effort=Effort(3, jobs=1))
    assert found["lists"][["wins", "wins_gain", "best_bidder_gain"]].isna().all(axis=None)
    assert found["options"]["wins_gain"].isna().all()
    assert NO_SIDE.replace("MI", "CSK") in found.answer


def test_a_plan_with_no_target_keeps_its_exclusion_and_gives_no_wins(auction):
    name = auction.lots[0].player.name
    found = plan(auction, team="MI", exclude=[name], effort=FEW)
    assert found["targets"].empty
    assert found["bid_sheet"][["name", "max_bid_lakh"]].to_numpy().tolist() == [[name, 0]]
    assert NO_SIDE in found.answer
    assert found["outlook"][RESULTS].isna().all(axis=None)
    assert found["squads"][RESULTS].isna().all(axis=None)


def test_a_plan_gives_no_wins_to_the_targets_of_a_squad_that_cannot_field_a_side(auction):
    teams = tuple(replace(team, purse_lakh=team.purse_lakh or 600) for team in auction.teams)  # at most six players
    found = plan(replace(auction, teams=teams), team="MI", targets=[auction.lots[0].player.name], play=0, effort=FEW)
    assert NO_SIDE in found.answer
    assert len(found["targets"]) > 0
    for table, column in (("targets", "wins_added"), ("nominations", "wins_added"), ("fallbacks", "wins_lost")):
        assert found[table][column].isna().all()
    assert not found["targets"]["why"].str.contains("wins").any()


def test_a_plan_with_no_target_keeps_its_brief(auction, tmp_path):
    (tmp_path / "brief.toml").write_text("overseas_max = 3\n")
    found = plan(auction, team="MI", brief=tmp_path / "brief.toml", effort=FEW)
    assert found["bid_sheet"]["why"].tolist() == ["From the brief."]


@pytest.mark.parametrize(
    ("rules", "said"),
    [
        ({}, ["of 18: the teams must buy 36 more players, and it has 30 unsold."]),
        ({"squad_min": 15}, []),
        (
            {"squad_min": 15, "overseas_max": 2},
            ["of 15: the teams must buy 30 more players, and it has 30 unsold, of whom the overseas limit allows 28."],
        ),
    ],
)
def test_a_plan_says_when_the_list_cannot_fill_the_minimum_squads(auction, rules, said):
    found = plan(replace(auction, rules=replace(auction.rules, **rules)), team="MI", effort=FEW)
    opening = "The list cannot fill the minimum squads "
    assert [note.removeprefix(opening) for note in found.notes if note.startswith(opening)] == said
    assert json.loads(as_json(found)).get("notes", []) == [{"note": opening + rest} for rest in said]
