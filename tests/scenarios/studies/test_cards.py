import re

import pandas as pd
import pytest

from scenarios.api import Models, UserError, compare, import_matches, player, players
from scenarios.reports.wording import of_a_woman
from tests.made_up_matches import AWAY, HOME, SIDES, ball, innings, saved

BUMRAH, CHAHAL = "462411b3", "57ee1fde"


def ipl_season(card, season):
    return card["seasons"].set_index(["competition", "season"]).loc["ipl", season]


def test_a_card_has_the_scorecards_seasons_and_only_those_before_its_auction():
    eve = player("2025", "Klaasen")
    assert ipl_season(eve, 2024)[["matches", "runs", "sixes"]].tolist() == [16, 479, 38]
    assert eve["seasons"]["season"].max() == eve["auctions"]["season"].max() == 2024
    assert eve["auctions"].set_index("season").loc[2023, ["team", "price_lakh"]].tolist() == ["SRH", 525]
    assert ipl_season(player(None, "Klaasen"), 2025)["runs"] == 487


@pytest.mark.parametrize(
    ("table", "grounds", "counts", "totals"),
    [
        ("splits", "grounds", ["balls", "runs", "outs"], ["balls", "runs", "outs"]),
        (
            "bowling_splits",
            "bowling_grounds",
            ["balls", "conceded", "wickets"],
            ["balls_bowled", "conceded", "wickets"],
        ),
    ],
)
def test_every_family_of_splits_adds_up_to_the_seasons(table, grounds, counts, totals):
    card = player("2025", "Hardik Pandya")
    career = card["seasons"][totals].sum().tolist()
    families = card[table].groupby("family")[counts].sum()
    assert {"all", "phase", "opponent"} <= set(families.index)
    assert [*families.values.tolist(), card[grounds][counts].sum().tolist()] == [career] * (len(families) + 1)


def test_an_imported_match_is_split_by_phase_and_by_the_bowlers_listed_type(tmp_path, monkeypatch):
    monkeypatch.setenv("WARROOM_HOME", str(tmp_path))
    people = {name: f"id-{name}" for side in SIDES.values() for name in side} | {"a4": BUMRAH, "a5": CHAHAL}
    overs = {
        0: [ball("h1", "a4", 4), ball("h1", "a4", wides=1), ball("h1", "a4", 1, noballs=1)],
        10: [ball("h1", "a5", 6)],
        19: [ball("h1", "a3", 2), ball("h2", "a5", partner="h1", out="run out", who="h1")],
    }
    played = [innings(HOME, overs), innings(AWAY, {0: [ball("a1", "h5")]})]
    import_matches(saved(tmp_path / "9000001.json", played=played, registry={"people": people}))
    splits = player(None, "id-h1")["splits"].set_index("split")[["balls", "runs", "outs"]].T.to_dict("list")
    assert [splits[name] for name in ("powerplay", "middle", "death")] == [[2, 5, 0], [1, 6, 0], [1, 2, 1]]
    assert [splits[name] for name in ("pace", "spin", "unknown")] == [[2, 5, 0], [1, 6, 1], [1, 2, 0]]


def test_splits_can_be_limited_to_a_competition_and_recent_seasons():
    splits = player("2025", "Klaasen", competition="IPL", since=2023)["splits"].set_index("split")
    assert splits.loc["all", "runs"] == 448 + 479


def test_an_estimate_from_few_balls_stays_near_the_rest_of_his_record():
    grounds = player("2025", "Klaasen")["grounds"].query("0 < balls < 20")
    assert grounds["strike_rate_estimate"].std() < grounds["strike_rate"].std() / 3


@pytest.mark.parametrize(
    ("name", "expected"),
    [("Harry Brook", "Harry Brook"), ("Sachin Tendulkar", "SR Tendulkar"), ("Kraigg Brathwaite", "KC Brathwaite")],
)
def test_anyone_on_record_has_a_card(name, expected):
    card = player(None, name)
    assert card["player"]["name"].tolist() == [expected]
    assert "test" in set(card["competitions"]["competition"])


@pytest.mark.parametrize(
    ("name", "origin"), [("Harry Brook", "England, born in 1999."), ("Sachin Tendulkar", "India.")]
)
def test_the_card_of_one_outside_the_auction_says_where_he_is_from(name, origin):
    assert player(None, name).answer[0].startswith(origin)


def test_one_who_had_not_yet_played_is_refused_at_an_earlier_auction():
    with pytest.raises(UserError, match="no match on record before it"):
        player("2022", "Vaibhav Suryavanshi")


def names(**search):
    return set(players("2025", **search)["players"]["name"])


def test_a_quick_is_found_in_every_phase_that_he_bowls():
    for search in ({"phase": "death"}, {"phase": "powerplay"}, {"position": "death"}, {"position": "new-ball"}):
        assert {"Jasprit Bumrah", "Arshdeep Singh"} <= names(**search)
    assert "Matheesha Pathirana" in names(phase="death") - names(phase="powerplay")


def test_hand_style_country_age_and_price_filter():
    left_arm = names(bowls="left-arm-pace", phase="death")
    assert ("Arshdeep Singh" in left_arm, {"Jasprit Bumrah", "Kuldeep Yadav"} & left_arm) == (True, set())
    finishers = names(bats="left", phase="death")
    assert ("Rinku Singh" in finishers, {"Travis Head", "Tim David"} & finishers) == (True, set())
    young = players("2025", country="AUS", max_age=22, max_price_lakh=2000)["players"]
    assert "Jake Fraser-Mcgurk" in set(young["name"])
    assert (set(young["country"]), young["age"].max() < 23, young["list_no"].notna().all()) == (
        {"Australia"},
        True,
        True,
    )


def test_a_split_sorts_best_first_and_those_for_sale_lead():
    found = players("2025", bowls="pace", sort="death")
    assert found["players"]["name"][0] == "Jasprit Bumrah"
    assert found["players"]["economy_death"].dropna().is_monotonic_increasing
    assert (next(iter(found.views)), found["for_sale"]["list_no"].notna().all()) == ("for_sale", True)
    chepauk = players("2025", ground="Chepauk", sort="faced_ground")["players"]
    assert chepauk["name"][0] == "MS Dhoni"


def test_a_comparison_agrees_with_each_card():
    rows = compare(["Pant", "Klaasen", "Chris Gayle"], "2025", team="CSK")["players"]
    card = player("2025", "Pant")
    assert rows["runs"][0] == card["seasons"]["runs"].sum()
    assert rows["wins_gain"][0] == card["teams"].set_index("team")["wins_gain"]["CSK"]
    assert rows["price_p50_lakh"][0] == card["player"]["price_p50_lakh"][0]
    assert rows["strike_rate_spin"][0] == card["splits"].set_index("split")["strike_rate_estimate"]["spin"]
    assert (rows["fee_lakh"][1], pd.isna(rows["impact"][2])) == (2300, True)


@pytest.mark.parametrize(
    ("arguments", "hint"),
    [
        ("players 2025 --bowls left-arm-pase", "left-arm-pace"),
        ("players 2025 --ground Chepak", "Chepauk"),
        ("players 2025 --sort ground", "--ground"),
        ("players 2025 --min-age 30 --max-age 20", "lowest age"),
        ("player Pant --auction 2025 --competition ippl", "ipl"),
        ("compare Pant --auction 2025", "at least two"),
        ("compare Pant #3 --auction 2025", "named twice"),
    ],
)
def test_a_mistake_gets_a_hint(warroom, arguments, hint):
    outcome = warroom(*arguments.split())
    assert (outcome.code, hint in outcome.err) == (2, True)


def test_a_notebook_shows_the_tables_and_the_scouts_notes_as_text(tmp_path):
    (tmp_path / "notes.csv").write_text("name,grade,notes\nRishabh Pant,A,<b>knee</b> is fine\n")
    html = player("2025", "Pant", models=Models(scouting=tmp_path / "notes.csv"))._repr_html_()
    assert "&lt;b&gt;knee&lt;/b&gt; is fine" in html
    assert ">446</td>" in html  # his runs in the 2024 IPL


def test_a_womans_card_has_feminine_pronouns():
    card = player(None, "Mandhana")
    said = set(re.findall(r"\w+", " ".join([*card.answer, *card.notes]).lower()))
    assert {"she", "her"} <= said
    assert not {"he", "his", "him"} & said


def test_feminine_pronouns_leave_names_and_files_alone():
    line = "He bats as He Lili does, by his.csv and `his marks`. His fee suits him, as it does Li He too."
    assert of_a_woman(line) == line.replace("He bats", "She bats").replace("His fee suits him", "Her fee suits her")
