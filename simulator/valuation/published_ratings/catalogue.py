"""The ratings by name. Only the one asked for is imported."""

from importlib import import_module
from pathlib import Path

from simulator.league.errors import UserError, unknown
from simulator.valuation.interfaces import Rating

_RATINGS = {
    "impact": "impact.rating.ImpactRating",
    "mvp": "published_ratings.points.MvpRating",
    "network": "published_ratings.network.NetworkRating",
    "topsis-batters": "published_ratings.batters.TopsisBatters",
    "topsis-allrounders": "published_ratings.allrounders.TopsisAllrounders",
    "wpa": "published_ratings.pressure.WpaRating",
}
RATINGS = tuple(_RATINGS)


def rating(name: str) -> Rating:
    """`topsis-batters:FILE` takes the user's own AHP judgements. A rating's repr holds all its settings."""
    method, _, file = name.partition(":")
    method = method.strip().lower()
    if method not in _RATINGS:
        raise unknown("rating", method, RATINGS)
    module, _, attribute = _RATINGS[method].rpartition(".")
    model = getattr(import_module(f"simulator.valuation.{module}"), attribute)
    if file and not hasattr(model, "judged_by"):
        raise UserError(f"The {method} rating takes no judgements. Only topsis-batters does.")
    chosen: Rating = model.judged_by(Path(file).expanduser()) if file else model()
    return chosen
