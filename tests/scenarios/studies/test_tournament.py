import numpy as np
import pandas as pd
import pytest

from scenarios.history.hindsight import hindsight_runs
from scenarios.history.record import open_record
from scenarios.history.takeover import take_over
from scenarios.studies.opening import DEFAULT_MODELS, open_board
from scenarios.studies.tournaments.auction import open_tournament_auction
from scenarios.studies.tournaments.tournament import tournament
from simulator.engine.batches import MOST_RUNS, Effort
from simulator.engine.room import run_auction
from simulator.engine.setup import StartingState
from simulator.engine.state import LOT, TEAM
from simulator.league.errors import UserError
from simulator.league.results import Progress
from simulator.records.auctions import open_auction
from simulator.squad.season import wins
from strategies.balanced import Balanced
from strategies.catalogue import strategy_from
from strategies.strategy import Briefing

FEW = Effort(runs=12, jobs=1)
GAINS = [f"{gain}{end}" for gain in ("wins_gain", "hindsight_gain") for end in ("", "_low", "_high")]


def test_the_gain_is_that_of_a_plain_takeover_over_the_real_squad():
    record, briefing = open_record("2024"), Briefing(board := open_board("2024"))
    seat, real = record.auction.codes.index("MI"), StartingState(record.auction, Progress(record.results.sales)).state
    runs = range(seat * MOST_RUNS, seat * MOST_RUNS + 12)
    end = run_auction(take_over(record, briefing, {"MI": Balanced()}), runs, 0).state
    row = tournament("2024", ["balanced"], teams=["Mumbai Indians"], effort=FEW)["strategies"].iloc[0]
    measures = {"wins_gain": briefing.strength.runs_at_prices, "hindsight_gain": lambda s, _: hindsight_runs(board, s)}
    for column, runs in measures.items():
        got, had = (wins(runs(state.squads, state.paid), record.auction) for state in (end, real))
        assert row[column] == pytest.approx(got[:, seat].mean() - had[0, seat])


@pytest.mark.parametrize(("strategy", "against"), [("market", "market"), ("bid-up", "bid-up"), ("recorded", None)])
def test_a_strategy_against_itself_gains_nothing(strategy, against):
    findings = tournament("2024", [strategy], against=against, teams=["CSK", "DC"], copycats=[1], effort=FEW)
    assert findings["copycats"][GAINS].to_numpy() == pytest.approx(0, abs=1e-12)
    assert findings["seats"][[*GAINS, "worst_tenth_gain"]].to_numpy() == pytest.approx(0, abs=1e-12)
    assert "cannot be told apart from no gain" in findings.answer[0]


def test_verdicts_separate_the_hopeless_and_tie_the_same():
    twins = [Balanced(), Balanced(premium=1.2 + 1e-9)]
    findings = tournament("2024", [*twins, "late-sets:wait=0.9,early_discount=0.9"], teams=["KKR"], effort=FEW)
    assert findings["head_to_head"]["expected"].str.endswith("is better").tolist() == [False, True, True]
    assert "cannot be told apart from balanced" in findings.answer[2]


def test_auctions_count_once_and_equally_and_more_runs_do_not_settle_hindsight():
    findings = tournament(["2023", "2024", "2023"], ["balanced"], teams=["CSK"], effort=FEW)
    row, seasons = findings["strategies"].iloc[0], findings["auctions"]["hindsight_gain"]
    assert findings["auctions"]["auction"].tolist() == ["2023", "2024"]
    assert row["hindsight_gain_high"] == pytest.approx(seasons.mean() + 12.706 * seasons.sem(), abs=1e-3)
    assert row["ahead_in_hindsight"] == (seasons > 0).sum()
    alone = findings["auctions"].iloc[1]
    assert alone["hindsight_gain_high"] - alone["hindsight_gain"] > 0.3


def test_tougher_winners_take_some_of_the_gain():
    soft, tough = (
        tournament("2024", ["bargain-hunter"], teams=["KKR", "SRH"], toughness=toughness, effort=FEW)["strategies"]
        for toughness in (0, 10)
    )
    assert tough["wins_gain_high"][0] < soft["wins_gain_low"][0]


@pytest.mark.parametrize("name", ["optimizer", "bargain-hunter"])
def test_sold_only_keeps_the_unsold_from_the_seat(name):
    def unsold_bought(sold_only):
        context = open_tournament_auction("2024", None, DEFAULT_MODELS, sold_only=sold_only, look_back=False)
        sales = run_auction(context.auction_setup(strategy_from(name), (0,)), range(12), 0).sales
        return (context.field.winner[sales[sales[:, TEAM] == 0, LOT]] < 0).sum()

    assert unsold_bought(True) == 0 < unsold_bought(False)


def test_the_edge_is_gone_when_every_rival_copies():
    table = tournament("2024", ["bargain-hunter"], copycats=[9, 3], hindsight=False, effort=FEW)["copycats"]
    assert table["copycats"].tolist() == [0, 3, 9]
    assert table["wins_gain"][0] > table["wins_gain"][1] > table["wins_gain"][2] == pytest.approx(0, abs=1e-9)
    assert table["hindsight_gain"].isna().all()


def test_an_ingredient_is_worth_the_paired_gap_to_the_strategy_without_it():
    findings = tournament("2024", ["mvp:plan=off", "mvp:plan=off,mvp=off"], teams=["DC"], ablate=True, effort=FEW)
    gains = findings["strategies"].set_index("strategy")["wins_gain"]
    parts = findings["ingredients"].query("strategy == 'mvp:plan=off'").set_index("ingredient")["wins_gain"]
    assert list(parts.index) == ["mvp", "grade", "lift", "fallbacks"]
    assert 0 != parts["mvp"] == pytest.approx(gains["mvp:plan=off"] - gains["mvp:mvp=off,plan=off"])


def test_an_auction_with_no_results_is_played_against_the_market_whatever_the_batches():
    one, two = (
        tournament(open_auction("2024"), ["balanced"], teams=["GT"], effort=Effort(1500, jobs=jobs)) for jobs in (1, 3)
    )
    assert one.provenance["against"] == "market"
    pd.testing.assert_frame_equal(one["seats"], two["seats"], check_exact=True)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"against": "market", "toughness": 2}, "--toughness is for playing against history"),
        ({"against": "market", "sold_only": True}, "--sold-only is for"),
        ({"against": "market", "strategies": ["recorded"]}, "only plays against history"),
        ({"against": "histroy"}, "history"),
        ({"copycats": [10]}, "from 0 to 9"),
        ({"ablate": True, "strategies": ["balanced"]}, "needs a strategy with a switch"),
    ],
)
def test_what_cannot_be_played_is_refused(options, words):
    with pytest.raises(UserError, match=words):
        tournament("2024", **options)


def test_the_command_gives_the_agreed_table_even_for_one_run(warroom):
    arguments = ("tournament", "2024", "--strategy", "balanced", "--strategy", "market", "--team", "CSK", "--runs")
    rows = warroom(*arguments, 5, "--json").json["strategies"]
    assert np.isfinite([[row[column] for column in GAINS] for row in rows]).all()
    assert "cannot be told apart" in " ".join(warroom(*arguments, 1).out.split())
