"""The ratings by name."""

from simulator.valuation.interfaces import Rating
from simulator.valuation.registry import Catalogue, choose

RATINGS: Catalogue = {
    "impact": ("impact.rating:ImpactRating",),
    "cautious": ("impact.rating:CautiousRating",),
    "mvp": ("published_ratings.points:MvpRating",),
    "network": ("published_ratings.network:NetworkRating",),
    "topsis-batters": ("published_ratings.batters:TopsisBatters",),
    "topsis-allrounders": ("published_ratings.allrounders:TopsisAllrounders",),
    "wpa": ("published_ratings.pressure:WpaRating",),
}


def rating(name: str) -> Rating:
    chosen: Rating = choose("rating", RATINGS, name, judged="topsis-batters")
    return chosen
