import pytest

from tests.made_up_matches import saved


@pytest.fixture(autouse=True)
def empty_home(tmp_path, monkeypatch):
    monkeypatch.setenv("WARROOM_HOME", str(tmp_path / "home"))


def test_the_command_reports_mens_and_womens_matches_apart(warroom, tmp_path):
    saved(tmp_path / "new/9000001.json", "2030-04-01")
    saved(tmp_path / "new/9000002.json", "2030-05-02", gender="female", team_type="international")
    saved(tmp_path / "new/9000003.json", match_type="MDM")
    first = " ".join(warroom("import", tmp_path / "new").out.split())
    assert "2 added, 0 corrected, 0 already held" in first
    assert "runs to 2030-04-01, and women's to 2030-05-02" in first
    assert "one-day internationals: 1 MDM" in first
    again = warroom("import", tmp_path / "new", "--json").json["competitions"]
    counts = [(row["cricket"], row["competition"], row["added"], row["unchanged"]) for row in again]
    assert counts == [("men's", "ipl", 0, 1), ("women's", "t20i", 0, 1)]


def test_a_path_that_does_not_exist_is_the_users_mistake(warroom, tmp_path):
    outcome = warroom("import", tmp_path / "missing.zip")
    assert (outcome.code, "missing.zip does not exist" in outcome.err) == (2, True)
