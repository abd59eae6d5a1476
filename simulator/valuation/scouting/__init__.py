"""The user's own view of players: read from a table as reports, and applied to a board."""

from simulator.valuation.scouting.adjustment import apply_scouting
from simulator.valuation.scouting.table import Report, read_scouting, weighted

__all__ = ["Report", "apply_scouting", "read_scouting", "weighted"]
