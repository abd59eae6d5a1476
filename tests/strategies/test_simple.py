import re
from functools import cache

import numpy as np
import pytest

from scenarios.studies.forecast import log_table
from scenarios.studies.opening import open_board
from simulator.engine.room import run_auction
from simulator.engine.state import LOT, PRICE, TEAM
from simulator.league.errors import UserError
from strategies.catalogue import strategy_from
from strategies.simple import SimpleStrategy
from strategies.strategy import Briefing, seat_teams


@cache
def briefing():
    return Briefing(open_board("2024"))


def played(strategy, runs=6):
    return run_auction(seat_teams(briefing(), strategy_from("proportional"), {"CSK": strategy}), range(runs), 0)


def from_file(tmp_path, text):
    (tmp_path / "mine.py").write_text(text)
    return strategy_from("mine.py", folder=tmp_path)


def with_body(tmp_path, *lines):
    head = "import math\nfrom strategies.simple import SimpleStrategy\nclass Mine(SimpleStrategy):\n"
    return from_file(tmp_path, head + "    def limit(self, seat):\n" + "".join(f"        {x}\n" for x in lines))


def test_it_buys_only_whom_it_bids_for_and_never_above_its_limit():
    class Quicks(SimpleStrategy):
        def limit(self, seat):
            return 700 * (seat["role"] == "bowler") * ~seat["overseas"]

    auction, sales = briefing().board.auction, played(Quicks()).sales
    mine = sales[sales[:, TEAM] == auction.codes.index("CSK")]
    assert len(mine) > 0
    assert {(auction.players[lot].role, auction.players[lot].overseas) for lot in mine[:, LOT]} == {("bowler", False)}
    assert mine[:, PRICE].max() <= 700


def test_the_seat_shows_the_real_eve():
    seen = []

    class Looks(SimpleStrategy):
        def limit(self, seat):
            seen.append((seat.team, seat.purse[0], seat.places[0], seat.overseas_places[0], seat.holds("keeper")[0]))
            return 0

    played(Looks(), 1)
    # CSK came to the 2024 auction with 31.4 crore, six places of which three overseas, and Dhoni to keep.
    assert seen[0] == ("CSK", 3140, 6, 3, 1)


def test_luck_is_even_and_differs_by_run_and_player():
    seen = []

    class Dice(SimpleStrategy):
        def limit(self, seat):
            seen.append(seat.luck)
            return 0

    played(Dice(), 40)
    draws = np.concatenate(seen[:50])
    assert len(set(draws)) == 2000
    assert np.histogram(draws, 4, (0, 1))[0] == pytest.approx([500] * 4, abs=70)


def test_an_error_names_the_strategy_the_lot_at_fault_and_the_line(tmp_path):
    strategy = with_body(tmp_path, 'if (seat["name"] == "Pat Cummins").any():', "    1 / 0", "return 0")
    number = next(lot.list_no for lot in briefing().board.auction.lots if lot.player.name == "Pat Cummins")
    with pytest.raises(UserError) as raised:
        played(strategy, 50)
    assert str(raised.value) == (
        f"Strategy Mine failed for CSK on lot {number} (Pat Cummins), at {tmp_path / 'mine.py'}, line 6.\n"
        "ZeroDivisionError: division by zero"
    )


@pytest.mark.parametrize(
    ("line", "number", "words"),
    [
        ('return 500 if seat["overseas"] else 100', 5, "np.where"),
        ("return min(seat.purse, 500)", 5, "np.minimum"),
        ("return math.log(seat.purse)", 5, "np.log"),
        ("return seat.impact", 5, 'seat["impact"]'),
        ('return seat["purse"]', 5, "write seat.purse"),
        ('return seat["impcat"]', 5, "Nearest: impact"),
        ('return seat.holds("spiner")', 5, "spinner"),
        ("seat.purse[:] = 0", 5, "read-only"),
        ("pass", 4, "limit returned nothing"),
        ('return "2cr"', 4, "2 crore is 200"),
        ("return seat.rival_purses", 4, "one number for each run"),
    ],
)
def test_a_typical_slip_is_explained(tmp_path, line, number, words):
    with pytest.raises(UserError, match=rf"(?s)on lot \d+ .* line {number}\..*{re.escape(words)}"):
        played(with_body(tmp_path, line))


def test_a_file_with_a_bidder_of_its_own_is_named_in_the_error_too(tmp_path):
    strategy = from_file(
        tmp_path,
        "from simulator.engine.bidder import Bidder\n"
        "from strategies.strategy import Strategy\n"
        "class Paddle(Bidder):\n"
        "    def limits(self): return {}['x']\n"
        "    def nominations(self): return False\n"
        "class Mine(Strategy):\n"
        "    def prepare(self, briefing, seats): return Paddle\n",
    )
    with pytest.raises(UserError, match=r"Mine failed for CSK on lot \d+ .* line 4\.\nKeyError"):
        played(strategy)


@pytest.mark.parametrize("method", ["reasons", "avoided_lots"])
def test_a_bidder_is_named_in_errors_from_the_answers_that_it_need_not_give(tmp_path, method):
    strategy = from_file(
        tmp_path,
        "from simulator.engine.bidder import Bidder\n"
        "from strategies.strategy import Strategy\n"
        "class Paddle(Bidder):\n"
        f"    def {method}(self): return {{}}['x']\n"
        "    def limits(self): return [0] * self.view.runs\n"
        "    def nominations(self): return False\n"
        "class Mine(Strategy):\n"
        "    def prepare(self, briefing, seats): return Paddle\n",
    )
    with pytest.raises(UserError, match=r"Mine failed for CSK .* line 4\.\nKeyError"):
        log_table(seat_teams(briefing(), strategy_from("proportional"), {"CSK": strategy}), 1, 0)
