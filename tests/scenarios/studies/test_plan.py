from dataclasses import replace

import pandas as pd
import pytest

from scenarios.studies.plan import plan
from scenarios.studies.planning.sheet import save_sheet
from scenarios.studies.players import players
from scenarios.studies.simulate import simulate
from simulator.engine.batches import Effort
from simulator.league.results import Progress
from simulator.records.auctions import open_auction, open_results
from simulator.records.roster import find_player
from strategies.catalogue import strategy_from

SMALL = Effort(30)


@pytest.fixture(scope="module")
def chennai():
    return plan("2025", team="Chennai", play=3, effort=Effort(80))


def test_every_price_is_a_legal_bid_within_its_range_and_the_purse(chennai):
    targets = chennai["targets"]
    assert len(targets) >= 10
    for row in targets.itertuples():
        step = next(step for start, step in ((500, 25), (200, 20), (100, 10), (0, 5)) if row.walk_away_lakh >= start)
        assert row.walk_away_lakh % step == 0 or row.walk_away_lakh == row.base_price_lakh
        assert row.base_price_lakh <= row.walk_away_lakh <= 5500 - 12 * 30
        assert row.walk_away_low_lakh <= row.walk_away_lakh <= row.walk_away_high_lakh
        assert 0 <= row.p_win <= 1
        assert row.if_lost.startswith("Nobody is close") == (not row.fallbacks)
    assert set(targets["basis"]) == {"played out", "quick"}


def test_a_limit_above_the_bid_needed_wins_more_often_than_not(chennai):
    targets = chennai["targets"]
    assert (targets.query("walk_away_lakh > to_win_lakh")["p_win"] >= 0.5).all()
    assert (targets.query("walk_away_lakh < to_win_lakh - 25")["p_win"] <= 0.5).all()


def test_the_budgets_share_out_the_purse_over_the_holes(chennai):
    places = chennai["places"]
    assert places["budget_lakh"].sum() == pytest.approx(chennai["outlook"]["spent_lakh"][0], abs=len(places))
    assert places["holes"].sum() == 12 - 5


def test_what_is_said_to_fit_together_fits(chennai):
    limit = chennai["targets"].set_index("name")["walk_away_lakh"]
    assert len(chennai["together"])
    for names in chennai["together"]["targets"]:
        assert limit[names].sum() + 30 * (13 - len(names)) <= 5500


def test_the_three_squads_are_legal_and_differ(chennai):
    squads = [members for _, members in chennai["squad_members"].groupby("squad")]
    assert len({frozenset(members["name"]) for members in squads}) == 3
    for members in squads:
        assert 18 <= len(members) <= 25
        assert members["overseas"].sum() <= 8
        assert members["price_lakh"].sum() <= 5500


def test_only_those_in_the_accelerated_round_are_nominated(chennai):
    assert chennai["nominations"]["list_no"].min() > open_auction("2025").rules.called_in_full


def test_a_player_without_evidence_has_no_price(chennai):
    unknown = chennai["prices"].query("basis == 'needs scouting'")
    assert len(unknown) > 100
    assert unknown["walk_away_lakh"].isna().all()
    assert not set(unknown["list_no"]) & set(chennai["targets"]["list_no"])


def test_the_sheet_reads_back_from_both_formats_and_bids_nearly_as_well_as_the_optimizer(chennai, tmp_path):
    for name in ("bids.csv", "bids.xlsx"):
        save_sheet(chennai, tmp_path / name)
        lines = strategy_from(str(tmp_path / name)).lines
        limits = chennai["prices"].set_index("name")["walk_away_lakh"]
        assert {line.player: line.limit_lakh for line in lines} == limits[chennai["bid_sheet"]["name"]].to_dict()
        assert [line.then_lakh or 0 for line in lines] == chennai["bid_sheet"]["then_max_bid_lakh"].fillna(0).tolist()
    sheet, optimizer, market = (
        simulate("2025", strategies={"CSK": name}, effort=Effort(100))["teams"].set_index("team")["wins"]["CSK"]
        for name in (str(tmp_path / "bids.csv"), "optimizer", "market")
    )
    assert sheet - market > 0.8 * (optimizer - market) > 0


def test_the_report_and_the_sheet_carry_the_brief(tmp_path):
    (brief := tmp_path / "brief.toml").write_text('plays = ["Dhoni"]\nsquad_min = 23\n[squad]\n"death pace" = 5\n')
    made = plan("2025", team="CSK", brief=brief, play=0, effort=SMALL)
    assert "The brief: MS Dhoni plays; " in repr(made)
    save_sheet(made, tmp_path / "bids.xlsx")
    sheet = strategy_from(str(tmp_path / "bids.xlsx"))
    assert sheet.orders == ('plays = ["MS Dhoni"]', "squad_min = 23", 'squad."death pace" = 5')


def test_a_namesake_on_the_sheet_is_still_the_right_man(tmp_path):
    auction = open_auction("2026")
    green, lots = find_player(auction, "Cameron Green"), list(auction.lots)
    lots[-1] = replace(lots[-1], player=replace(lots[-1].player, name="Cameron Green"))
    twins = replace(auction, lots=tuple(lots))
    made = plan(twins, team="KKR", lock=[f"#{lots[green].list_no}"], play=0, effort=SMALL)
    save_sheet(made, tmp_path / "bids.csv")
    assert green in [find_player(twins, line.player) for line in strategy_from(str(tmp_path / "bids.csv")).lines]


def test_the_command_respects_the_brief_and_the_scouting_table(warroom, tmp_path):
    (tmp_path / "brief.toml").write_text('max_price = "12 cr"\nexclude = ["Cameron Green"]\n')
    (tmp_path / "scouts.csv").write_text("name,impact\nPrashant Veer,90\n")
    tables = warroom(
        *("plan", "2026", "--team", "KKR", "--brief", tmp_path / "brief.toml", "--scouting", tmp_path / "scouts.csv"),
        *("--lock", "David Miller", "--target", "Kartik Sharma", "--measures", "--horizon", 2),
        *("--runs", 30, "--play", 1, "--sheet", tmp_path / "bids.csv", "--json"),
    ).json
    targets = pd.DataFrame(tables["targets"]).set_index("name")
    assert targets["walk_away_lakh"].max() == targets.loc["Prashant Veer", "walk_away_lakh"] == 1200
    assert targets.loc[["David Miller", "Kartik Sharma"], "basis"].tolist() == ["locked", "needs scouting"]
    assert {"mvp", "grade", "lift", "p_win", "fallbacks"} <= set(targets)
    members = pd.DataFrame(tables["squad_members"])["name"].tolist()
    assert (members.count("David Miller"), members.count("Cameron Green")) == (3, 0)
    assert pd.read_csv(tmp_path / "bids.csv").set_index("name")["max_bid_lakh"]["Cameron Green"] == 0
    assert strategy_from(str(tmp_path / "bids.csv")).others_lakh == 1200


def test_the_plan_agrees_with_itself(chennai):
    sheet, targets = chennai["bid_sheet"].set_index("name"), chennai["targets"].set_index("name")
    assert sheet["max_bid_lakh"][targets.index].tolist() == targets["walk_away_lakh"].tolist()
    assert len(chennai["fallbacks"]) > 5
    assert (chennai["fallbacks"]["walk_away_lakh"] > 0).all()
    would_buy = sheet.index[sheet[["max_bid_lakh", "then_max_bid_lakh"]].max(axis=1) > 0]
    assert set(chennai["fallbacks"]["name"]) <= set(would_buy)
    assert set(chennai["side"].query("price_lakh > 0")["name"]) <= set(would_buy)


def test_the_outlook_is_what_the_saved_sheet_gives_against_a_usual_bidder(chennai, tmp_path):
    save_sheet(chennai, tmp_path / "bids.csv")
    sheet, usual = (
        simulate("2025", field="mixed", strategies={"CSK": name}, effort=Effort(80))["teams"].set_index("team")["wins"]
        for name in (str(tmp_path / "bids.csv"), "market")
    )
    outlook = chennai["outlook"].iloc[0]
    assert (outlook["wins"], outlook["wins_gain"]) == pytest.approx((sheet["CSK"], sheet["CSK"] - usual["CSK"]))
    assert outlook["wins_gain_low"] < outlook["wins_gain"] < outlook["wins_gain_high"]
    assert f"{outlook['wins_gain']:+.2f} wins" in chennai.answer[0]
    assert "title" not in " ".join(chennai.answer)


def test_each_of_the_ten_dearest_has_his_forecast_price_and_a_reason(chennai):
    board = players("2025")["players"].dropna(subset="price_p50_lakh").nlargest(10, "price_p50_lakh")
    dearest = chennai["dearest"]
    assert dearest["expected_lakh"].tolist() == board["price_p50_lakh"].tolist()
    assert set(dearest["name"]) == set(board["name"]) <= set(chennai["bid_sheet"]["name"])
    staying_out = dearest.query("p_win < 0.1")["why"]
    assert len(staying_out)
    assert staying_out.str.contains("should take").all()


def test_a_lock_costs_more_as_the_price_climbs():
    locks = plan("2026", team="KKR", lock=["Cameron Green"], play=0, effort=SMALL)["locks"]
    assert len(locks) >= 4
    assert locks[["price_lakh", "p_win", "wins_lost"]].apply(lambda column: column.is_monotonic_increasing).all()
    assert locks["wins_lost"].iloc[-1] > 0.1


def test_the_plan_and_its_sheet_buy_at_most_one_of_a_list(tmp_path):
    names = ["Finn Allen", "Cameron Green", "Prithvi Shaw"]
    (brief := tmp_path / "brief.toml").write_text(f'at_most_one = {names}\nwin_price = "200 cr"\n')
    made = plan("2026", team="KKR", brief=brief, play=0, effort=SMALL)
    assert made["squad_members"].query("name in @names").groupby("squad").size().max() == 1
    assert made["outlook"]["win_price_lakh"][0] == 20000
    save_sheet(made, tmp_path / "bids.csv")
    sales = []
    simulate("2026", strategies={"KKR": str(tmp_path / "bids.csv")}, effort=SMALL, sales=sales.extend)
    assert pd.concat(sales).query("team == 'KKR' and name in @names").groupby("run").size().max() == 1


@pytest.mark.parametrize("sold", [40, 77])
def test_a_plan_from_the_middle_or_the_end_names_nobody_who_is_sold(sold):
    auction, sales = open_auction("2026"), open_results("2026").sales[:sold]
    made = plan(auction, team="KKR", progress=Progress(sales), play=1, effort=SMALL)
    gone = {auction.lots[auction.index_of[sale.player]].list_no for sale in sales}
    assert not gone & {*made["targets"]["list_no"], *made["nominations"]["list_no"], *made["prices"]["list_no"]}
    assert len(made["prices"]) == len(auction.lots) - sold


def test_the_number_of_workers_changes_nothing():
    one, two = (plan("2026", team="CSK", play=3, effort=Effort(20, jobs=jobs))["targets"] for jobs in (1, 2))
    pd.testing.assert_frame_equal(one, two)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("--target", "MS Dhoni"), "held by CSK"),
        (("--lock", "KL Rahul", "--exclude", "KL Rahul"), "KL Rahul"),
        (("--field", "markit"), "market"),
        (("--sheet", "bids.pdf"), ".csv or .xlsx"),
    ],
)
def test_a_mistake_is_named(warroom, options, message):
    outcome = warroom("plan", "2025", "--team", "CSK", "--runs", 5, *options)
    assert outcome.code == 2
    assert message in outcome.err


def test_the_best_fallback_in_a_reason_is_the_first_of_those_listed(chennai):
    least_lost = chennai["fallbacks"].groupby("target")["wins_lost"].min()
    told = chennai["targets"].set_index("name")["why"].str.extract(r"([\d.]+) more than his best fallback")[0].dropna()
    assert len(told) >= 3
    assert told.to_dict() == {name: f"{least_lost[name]:.2f}" for name in told.index}
