"""Every study in one place, for a script or a notebook: `from scenarios.api import Effort, simulate`."""

from inspect import isfunction

from scenarios.reports.findings import Findings
from scenarios.studies.auctions import auctions
from scenarios.studies.backtest_grades import backtest_grades
from scenarios.studies.backtest_market import backtest_market
from scenarios.studies.backtest_ratings import backtest_ratings
from scenarios.studies.check_strategy import check_strategy
from scenarios.studies.compare_players import compare
from scenarios.studies.import_matches import import_matches
from scenarios.studies.new import new
from scenarios.studies.plan import plan
from scenarios.studies.player import player
from scenarios.studies.players import players
from scenarios.studies.replace import replace
from scenarios.studies.replay import replay
from scenarios.studies.results import results
from scenarios.studies.retention.retain import retain
from scenarios.studies.rivals import rivals
from scenarios.studies.simulate import simulate
from scenarios.studies.squad import squad
from scenarios.studies.takeover import takeover
from scenarios.studies.tournaments.tournament import tournament
from scenarios.studies.tournaments.tune import tune, tuned
from scenarios.studies.trading.trades import trades
from scenarios.studies.whatif import whatif
from simulator.engine.batches import Effort
from simulator.league.errors import UserError
from simulator.league.money import counted_in
from simulator.valuation.registry import Models

__all__ = [
    "Effort", "Findings", "Models", "UserError", "auctions", "backtest_grades", "backtest_market", "backtest_ratings",
    "check_strategy", "compare", "import_matches", "new", "plan", "player", "players", "replace", "replay", "results",
    "retain", "rivals", "simulate", "squad", "takeover", "tournament", "trades", "tune", "tuned", "whatif",
]  # fmt: skip

# As a command does, each call reads and prints amounts in the unit of its own auction.
for _name in __all__:
    if isfunction(_study := globals()[_name]):
        globals()[_name] = _study = counted_in(None)(_study)
        _study.__module__ = __name__  # so that pickle finds it here, and a study can be sent to another process
