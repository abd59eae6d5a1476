"""The studies and their parts, for a script or a notebook: `from scenarios.api import Effort, simulate`."""

from inspect import isfunction
from typing import TYPE_CHECKING

from scenarios.history.buys import real_squads
from scenarios.history.hindsight import hindsight_runs
from scenarios.live.line import enter
from scenarios.live.opening import open_day
from scenarios.live.panels import panels
from scenarios.reports.findings import Findings
from scenarios.studies.auctions import auctions
from scenarios.studies.backtest_grades import backtest_grades
from scenarios.studies.backtest_market import backtest_market
from scenarios.studies.backtest_ratings import backtest_ratings
from scenarios.studies.check_strategy import check_strategy
from scenarios.studies.compare_players import compare
from scenarios.studies.import_matches import import_matches
from scenarios.studies.new import new
from scenarios.studies.opening import open_board
from scenarios.studies.plan import plan
from scenarios.studies.planning.advice import Adviser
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
from simulator.records.auctions import open_auction, open_results
from simulator.records.files.problems import each_warning_once
from simulator.records.past import before, known_before
from simulator.records.roster import find_player
from simulator.squad.constraints import Situation, overseas_cap
from simulator.squad.market import asking_prices
from simulator.squad.optimiser import best_squad, walk_away_price
from simulator.squad.strength import SideStrength
from simulator.valuation.classifiers.catalogue import classifier
from simulator.valuation.prices.catalogue import price_model
from simulator.valuation.registry import Models
from simulator.valuation.scouting import Report, apply_scouting

if TYPE_CHECKING:
    from simulator.valuation.grades.learned import ClassifierGrader

__all__ = [
    "Effort", "Findings", "Models", "UserError", "auctions", "backtest_grades", "backtest_market", "backtest_ratings",
    "check_strategy", "compare", "import_matches", "new", "plan", "player", "players", "replace", "replay", "results",
    "retain", "rivals", "simulate", "squad", "takeover", "tournament", "trades", "tune", "tuned", "whatif",
]  # fmt: skip

# As a command does, each call reads and prints amounts in the unit of its own auction, and gives a warning once.
for _name in __all__:
    if isfunction(_study := globals()[_name]):
        globals()[_name] = _study = counted_in(None)(each_warning_once()(_study))
        _study.__module__ = __name__  # so that pickle finds it here, and a study can be sent to another process

# The parts of which studies are made. They keep the unit of their caller.
__all__ += [
    "Adviser", "ClassifierGrader", "Report", "SideStrength", "Situation", "apply_scouting", "asking_prices", "before",
    "best_squad", "classifier", "enter", "find_player", "hindsight_runs", "known_before", "open_auction", "open_board",
    "open_day", "open_results", "overseas_cap", "panels", "price_model", "real_squads", "walk_away_price",
]  # fmt: skip


def __getattr__(name: str) -> object:
    """Imports `ClassifierGrader` on first use, since it loads scikit-learn, which is slow."""
    if name != "ClassifierGrader":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from simulator.valuation.grades.learned import ClassifierGrader

    return ClassifierGrader
