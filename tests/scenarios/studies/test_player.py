from scenarios.studies.opening import Models
from scenarios.studies.player import player


def test_the_card_has_his_teams_team_mates_and_lookalikes(warroom):
    card = warroom("player", "Kohli", "--auction", "2025", "--json").json
    assert len({row["mvp"] for row in card["teams"]}) == 10
    assert all(row["wins_gain"] > 0 for row in card["teams"])
    assert card["team_lift"][0]["team"] == "RCB"
    assert next(row for row in card["team_mates"] if row["name"] == "Yuzvendra Chahal")["shared_matches"] > 100
    likeness = [row["similarity"] for row in card["similar"]]
    assert likeness == sorted(likeness, reverse=True)
    assert "Virat Kohli" not in {row["name"] for row in card["similar"]}


def test_a_player_with_no_record_still_has_a_card(warroom):
    outcome = warroom("player", "Vipraj Nigam", "--auction", "2025")
    assert outcome.code == 0
    assert "Needs scouting" in " ".join(outcome.out.split())
    assert "Lift with team-mates" not in outcome.out


def test_k_means_shows_his_type():
    assert "By k-means he is type" in player("2025", "Bumrah", models=Models(grader="k-means")).answer[0]


def test_namesakes_are_listed(warroom):
    outcome = warroom("player", "Chahal", "--auction", "2025")
    assert outcome.code == 2
    assert "Yuzvendra Chahal" in outcome.err
    assert "Emanjot Chahal" in outcome.err
