"""Which models, and whose scouting, a board is made with."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

# `warroom --help` imports this module, and must not wait for NumPy.
if TYPE_CHECKING:
    from simulator.valuation.interfaces import Grader, PriceModel, Rating

RATING, GRADER, PRICES = "impact", "c5.0-blend", "market"


@dataclass(frozen=True)
class Models:
    """Each model is a name in its catalogue, or an object of the user's own. `scouting` is a CSV or Excel table."""

    rating: str | Rating = RATING
    grader: str | Grader = GRADER
    prices: str | PriceModel = PRICES
    scouting: str | Path | None = None

    @property
    def names(self) -> dict[str, str]:
        """For a report's provenance."""
        models = {"rating": self.rating, "grader": self.grader, "prices": self.prices}
        names = {kind: model if isinstance(model, str) else type(model).__name__ for kind, model in models.items()}
        return names | ({"scouting": Path(self.scouting).name} if self.scouting else {})


DEFAULT_MODELS = Models()
