"""The registry of models: every rating, grader, price model and classifier that can be chosen by name.

To add a rating:

1. Write a class with the `rate(auction, past)` method of `interfaces.Rating`. Put it in `simulator/valuation`, or in
   `simulator/published` if it is there for comparison. A published score can subclass `PublishedRating`, which converts
   it to runs.
2. Add a line to `RATINGS` below. `--rating NAME` and `warroom backtest ratings` then accept the name.

Graders (`interfaces.Grader`) and price models (`interfaces.PriceModel`) are added in the same way, and every classifier
is also a grader. From Python, an object can be passed in `Models` without being registered.

A model is imported only when it is created, so this module stays light enough for `warroom --help`.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from simulator.league.errors import UserError, unknown_name_error

if TYPE_CHECKING:
    from simulator.valuation.interfaces import Grader, PriceModel, Rating

Model = TypeVar("Model")

RATING, GRADER, PRICES = "impact", "c5.0-blend", "market"
# Nothing measures a franchise's own marks against our rating, so by default the two count equally.
SCOUTING_WEIGHT = 0.5


@dataclass(frozen=True)
class Registry(Generic[Model]):
    """The models of one kind. An entry is `module:Class` within `simulator`, then any arguments, separated by spaces.

    The model named by `takes_judgements` can be given the user's own AHP judgements, as `name:FILE`.
    """

    kind: str
    entries: Mapping[str, str]
    takes_judgements: str = ""

    def create(self, name: str, **settings: Any) -> Model:
        """Imports the named model and returns a new instance of it."""
        name, _, file = name.partition(":") if self.takes_judgements else (name, "", "")
        name = name.strip().lower()
        if name not in self.entries:
            raise unknown_name_error(self.kind, name, self.entries)
        if file and name != self.takes_judgements:
            raise UserError(f"The {name} {self.kind} takes no judgements. Only {self.takes_judgements} does.")
        path, *arguments = self.entries[name].split()
        factory = resolve_name(f"simulator.{path}")
        model: Model = factory.judged_by(Path(file).expanduser()) if file else factory(*arguments, **settings)
        return model


RATINGS: Registry[Rating] = Registry(
    "rating",
    {
        "impact": "valuation.value:ValueRating",
        "record": "valuation.impact.rating:ImpactRating",
        "mvp": "published.ratings.points:MvpRating",
        "network": "published.ratings.network:NetworkRating",
        "topsis-batters": "published.ratings.topsis:TopsisBatters",
        "topsis-allrounders": "published.ratings.topsis:TopsisAllrounders",
        "wpa": "published.ratings.points:WpaRating",
    },
    takes_judgements="topsis-batters",
)
PRICE_MODELS: Registry[PriceModel] = Registry(
    "price model",
    {
        "market": "valuation.prices.market:MarketPrices",
        "base-price": "published.prices.baselines:BasePrices",
        "quick-trees": "published.prices.baselines:QuickTrees",
        "hedonic-shares": "published.prices.hedonic:ShareHedonic",
        "hedonic-traits": "published.prices.hedonic:TraitHedonic",
        "ahp-network": "published.prices.learned:AhpNetwork",
        "group-tree": "published.prices.learned:BaseGroups c4.5",
        "group-bayes": "published.prices.learned:BaseGroups naive-bayes",
        "group-mlp": "published.prices.learned:BaseGroups mlp",
    },
    takes_judgements="ahp-network",
)
CLASSIFIERS: Registry[Any] = Registry(
    "classifier",
    {
        "c5.0": "valuation.classifiers.c50:C50",
        "c4.5": "published.classifiers.quinlan:C45",
        "id3": "published.classifiers.quinlan:ID3",
        "cart": "published.classifiers.standard:Cart",
        "best-first": "published.classifiers.standard:BestFirstTree",
        "random-forest": "published.classifiers.standard:RandomForest",
        "nbtree": "published.classifiers.bayes:NBTree",
        "ladtree": "published.classifiers.ladtree:LADTree",
        "bayes-net": "published.classifiers.bayes:BayesNet",
        "naive-bayes": "valuation.classifiers.standard:NaiveBayes",
        "svm": "published.classifiers.standard:SupportVectors",
        "knn": "published.classifiers.standard:NearestNeighbours",
        "lwl": "published.classifiers.bayes:LocallyWeighted",
        "mlp": "valuation.classifiers.standard:Perceptron",
        "k-means": "published.classifiers.clusters:KMeansFirst",
    },
)
GRADERS: Registry[Grader] = Registry(
    "grader",
    {
        "c5.0-blend": "valuation.grades.learned:BlendedGrader",
        **{name: f"valuation.grades.learned:ClassifierGrader {name}" for name in CLASSIFIERS.entries},
        "performer": "published.performer:PerformerGrader",
        "published": "published.grades:PublishedGrader",
        "last-season": "valuation.grades.season:LastSeasonGrader",
    },
)


@dataclass(frozen=True)
class Models:
    """The models that a board is made with: each a registered name or the user's own object.

    `scouting` is a table, and `scouting_weight` is how much its marks, ranks or tiers count, from 0 to 1.
    """

    rating: str | Rating = RATING
    grader: str | Grader = GRADER
    prices: str | PriceModel = PRICES
    scouting: str | Path | None = None
    scouting_weight: float = SCOUTING_WEIGHT

    @property
    def names(self) -> dict[str, str]:
        """The name of each model, for a report's provenance."""
        models = {"rating": self.rating, "grader": self.grader, "prices": self.prices}
        names = {kind: model if isinstance(model, str) else type(model).__name__ for kind, model in models.items()}
        if self.scouting and self.scouting_weight != SCOUTING_WEIGHT:
            names["scouting_weight"] = f"{self.scouting_weight:g}"
        return names | ({"scouting": Path(self.scouting).name} if self.scouting else {})


DEFAULT_MODELS = Models()
