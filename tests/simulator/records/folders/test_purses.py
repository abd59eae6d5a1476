import pytest

from simulator.league.errors import UserError
from simulator.records.auctions import open_folder


@pytest.mark.parametrize(
    ("teams", "cause"),
    [
        ("A,₹500\nB,₹500", "under one lakh"),
        ("A,5 cr\nB,plenty", "is not money"),
        ("A,\nB,", "A needs a purse"),
    ],
)
def test_a_refused_or_blank_purse_is_one_problem(tmp_path, teams, cause):
    (tmp_path / "auction.toml").write_text("date = 2026-07-01\n[rules]\nsquad_min = 0\n")
    (tmp_path / "lots.csv").write_text("Name,Role,Base price\nAnil Cee,bowler,20L\n")
    (tmp_path / "teams.csv").write_text(f"Team,Purse\n{teams}\n", encoding="utf-8")
    with pytest.raises(UserError, match=cause) as error:
        open_folder(tmp_path)
    assert len(str(error.value).splitlines()) == 1
