import pandas as pd
import pytest

from scenarios.api import Effort, replay, takeover
from scenarios.history.entries import EffectiveEntries, Passed, Sold
from scenarios.history.journal import Setup, append, write_setup
from simulator.records.auctions import open_auction


@pytest.fixture
def friends(tmp_path):
    """A game among friends. `results` follow each row of the list."""

    def make(*results):
        listed = ["Anil Rao,keeper,30", "Bala Nair,bowler,30", "Chetan Das,batter,50"]
        rows = [f"{row},India,{result}" for row, result in zip(listed, results, strict=True)]
        (tmp_path / "lots.csv").write_text("\n".join(["name,role,base_price_lakh,country,team,price_lakh", *rows]))
        (tmp_path / "teams.csv").write_text("team,purse_lakh\nReds,400\nBlues,400\n")
        (tmp_path / "auction.toml").write_text("date = 2024-11-24\n[rules]\nsquad_min = 2\nsquad_max = 3\n")
        return tmp_path

    return make


def test_2025_as_it_happened(warroom, tmp_path):
    tables = warroom("replay", "2025", "--json", "--sales", tmp_path / "sales.csv").json
    for sales in (pd.DataFrame(tables["sales"]), pd.read_csv(tmp_path / "sales.csv")):
        assert (len(sales), sales["price_lakh"].sum(), sales["rtm"].sum()) == (182, 63915, 8)
    teams = {row["team"]: (row["players"], row["overseas"], row["spent_lakh"]) for row in tables["teams"]}
    assert (teams["CSK"], teams["PBKS"]) == ((25, 7, 5495), (25, 8, 11015))
    out = warroom("replay", "2025", "--log").out
    assert "182 players sold for 639.15 cr, 8 of them by right to match." in out
    assert (
        "  PBKS claims him at 15.75 cr: right to match\n"
        "  SRH raises to 18.00 cr: its one final bid\n"
        "  PBKS matches 18.00 cr\n"
        "  SOLD: Arshdeep Singh to PBKS for 18.00 cr: by right to match\n"
    ) in out


def test_a_game_among_friends_is_replayed_and_its_shortfalls_reported(warroom, friends):
    folder = friends("Reds,333", "Reds,30", ",")
    sales = warroom("replay", folder, "--json").json["sales"]
    assert sorted((row["name"], row["price_lakh"]) for row in sales) == [("Anil Rao", 333), ("Bala Nair", 30)]
    out = " ".join(warroom("replay", folder).out.lower().split())
    assert "ended under the minimum spend: blues by 3.00 cr." in out
    assert "ended under the minimum squad of 2: blues." in out


@pytest.mark.parametrize(
    ("results", "cause"), [((",", ",", ","), "use simulate"), (("Reds,380", ",", ","), "must keep enough to reach 2")]
)
def test_a_folder_that_cannot_be_replayed_is_told_why(warroom, friends, results, cause):
    outcome = warroom("replay", friends(*results))
    assert (outcome.code, cause in outcome.err) == (2, True)


def test_a_seat_left_as_recorded_gains_nothing(warroom):
    tables = warroom("replay", "2025", "--strategy", "CSK=recorded", "--runs", 10, "--json").json
    for team in tables["teams"]:
        assert team["wins"] == pytest.approx(team["real_squad_wins"], abs=1e-3)
        assert team["hindsight_wins"] == pytest.approx(team["real_squad_hindsight_wins"], abs=1e-3)
    assert len(tables["squad"]) == 20
    assert all((row["p_bought"], row["price_lakh"]) == (1, row["real_price_lakh"]) for row in tables["squad"])
    typical = pd.DataFrame(tables["typical"])
    assert (len(typical), (typical["place"] != "bench").sum(), typical["price_lakh"].sum()) == (25, 12, 5495)
    assert typical["name"].equals(typical["real_name"])
    assert typical["price_lakh"].equals(typical["real_price_lakh"])


def test_the_typical_squad_is_that_of_one_run_and_the_answer_names_the_swaps(tmp_path):
    (sheet := tmp_path / "bids.csv").write_text("Player,Max bid\nIshan Kishan,0\nDavid Warner,20 cr\n")
    batches = []
    findings = takeover(2022, {"MI": str(sheet)}, effort=Effort(6, jobs=1), sales=batches.extend)
    bought = findings["typical"].dropna(subset="price_lakh")
    runs = pd.concat(batches).query("team == 'MI'").groupby("run")
    assert sorted(zip(bought["name"], bought["price_lakh"], strict=True)) in [
        sorted(zip(sales["name"], sales["price_lakh"], strict=True)) for _, sales in runs
    ]
    assert "bids.csv expects" in findings.answer[0]
    assert "goes without Ishan Kishan (15.25 cr), " in findings.answer[1]
    assert "David Warner" in findings.answer[1].partition("it buys")[2]


def test_the_most_overpaid_of_2022_cost_14_crore_and_never_played(tmp_path):
    findings = replay(2022)
    assert findings["overpaid"].loc[0, ["name", "price_lakh", "matches"]].tolist() == ["Deepak Chahar", 1400, 0]
    assert findings["dearest"].loc[1, "surplus_wins"] == findings["overpaid"].loc[0, "surplus_wins"]
    findings.save(tmp_path / "2022")
    assert pd.read_csv(tmp_path / "2022" / "sales.csv")["price_lakh"].sum() == 55170


def test_a_takeover_from_a_lot_keeps_the_earlier_sales_and_changes_later_ones(warroom, tmp_path):
    real = [(row["name"], row["team"], row["price_lakh"]) for row in warroom("replay", "2025", "--json").json["sales"]]
    place = [name for name, *_ in real].index("Devon Conway")
    options = ["--strategy", "CSK=market", "--from", "Devon Conway", "--runs", 10, "--sales", tmp_path / "sales.csv"]
    assert warroom("replay", "2025", *options).code == 0
    runs = pd.read_csv(tmp_path / "sales.csv").groupby("run")[["name", "team", "price_lakh"]]
    assert len(runs) == 10
    for _, sales in runs:
        found = list(sales.itertuples(index=False, name=None))
        assert found[:place] == real[:place]
        assert found[place:] != real[place:]


@pytest.mark.parametrize(("team", "player", "heir"), [("GT", "Jos Buttler", "LSG"), ("LSG", "Rishabh Pant", "DC")])
def test_a_star_whom_his_real_buyer_lets_go_is_bought_by_the_next_keenest(warroom, team, player, heir):
    tables = warroom("replay", "2025", "--strategy", f"{team}=proportional", "--runs", 10, "--json").json
    (star,) = (row for row in tables["players"] if row["name"] == player)
    assert (star["p_sold"], star["likely_team"]) == (1, heir)


def test_the_journal_of_a_half_finished_day_is_replayed_as_far_as_it_goes(warroom, tmp_path):
    write_setup(path := tmp_path / "csk.db", Setup(open_auction("2025"), "CSK"))
    append(path, EffectiveEntries().after([Sold("jos-buttler", "GT", 1575), Passed("shreyas-iyer")]).rows)
    sales = warroom("replay", path, "--json").json["sales"]
    assert [(row["name"], row["team"], row["price_lakh"]) for row in sales] == [("Jos Buttler", "GT", 1575)]


def test_a_buyer_who_goes_without_a_star_leaves_him_to_the_underbidder_and_spends_the_money(warroom):
    # MI paid 15.25 crore, and SRH went to 15.
    tables = warroom("replay", "2022", "--without", "Ishan Kishan", "--runs", 20, "--json").json
    (star,) = (row for row in tables["players"] if row["name"] == "Ishan Kishan")
    assert (star["likely_team"], star["p_likely_team"]) == ("SRH", 1)
    assert star["price_p90_lakh"] <= 1500
    (mumbai,) = (row for row in tables["teams"] if row["team"] == "MI")
    assert mumbai["left_lakh"] < 500


@pytest.mark.parametrize(
    ("options", "said"),
    [
        (["--without", "Suresh Raina"], "Nobody bought Suresh Raina"),
        (["--without", "Rohit Sharma"], "Nobody bought Rohit Sharma"),
        (["--without", "David Warner", "--from", "Ishan Kishan"], "David Warner had been sold before"),
    ],
)
def test_only_a_buy_that_was_still_to_be_made_can_be_gone_without(warroom, options, said):
    result = warroom("replay", "2022", *options)
    assert result.code == 2
    assert said in result.err
