import pytest

from simulator.league.errors import UserError
from simulator.league.teams import find_team, team_among
from simulator.records.auctions import open_auction


@pytest.mark.parametrize(
    ("typed", "code"),
    [("csk", "CSK"), ("Kings XI Punjab", "PBKS"), ("KXIP", "PBKS"), ("delhi daredevils", "DC"), ("Bangalore", "RCB")],
)
def test_a_team_is_found_by_any_name_it_has_had(typed, code):
    assert find_team(open_auction("2025"), typed) == code


@pytest.mark.parametrize("typed", ["Kings", "Gujarat Lions", "CKS", ""])
def test_an_ambiguous_absent_or_misspelt_team_is_refused(typed):
    with pytest.raises(UserError, match="Unknown team"):
        find_team(open_auction("2025"), typed)


def test_teams_of_other_leagues_go_by_their_own_names():
    assert team_among(["Asha", "Ben’s XI"], "ben's xi") == "Ben’s XI"


@pytest.mark.parametrize("typed", ["Delhi Capitals (DC)", "DC (Delhi Capitals)", "DC - Delhi Capitals", "Delhi [DC]"])
def test_a_team_is_found_by_its_name_and_code_together(typed):
    assert find_team(open_auction("2025"), typed) == "DC"


def test_a_code_in_brackets_finds_a_team_of_another_league():
    assert team_among(["PC", "JSK"], "Pretoria Capitals (PC)") == "PC"


@pytest.mark.parametrize("typed", ["Delhi Capitals (MI)", "Gujarat Lions (GT)"])
def test_a_name_with_another_teams_code_is_refused(typed):
    with pytest.raises(UserError, match="Unknown team"):
        find_team(open_auction("2025"), typed)


@pytest.mark.parametrize(
    ("typed", "code"), [("Punjab Super Kings", "PBKS"), ("Dehli Captials", "DC"), ("CKS", "CSK"), ("Banglore", "RCB")]
)
def test_the_nearest_team_is_judged_by_its_full_names(typed, code):
    with pytest.raises(UserError, match=f"Nearest first: {code},"):
        find_team(open_auction("2025"), typed)
