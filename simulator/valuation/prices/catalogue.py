"""Price models by name. Each is imported only when asked for."""

from importlib import import_module

from simulator.league.errors import unknown
from simulator.valuation.interfaces import PriceModel

# Name: module, class and arguments.
PRICE_MODELS: dict[str, tuple[str, ...]] = {
    "market": ("market", "MarketPrices"),
    "base-price": ("baselines", "BasePrices"),
    "quick-trees": ("baselines", "QuickTrees"),
    "hedonic-shares": ("hedonic", "ShareHedonic"),
    "hedonic-traits": ("hedonic", "TraitHedonic"),
    "ahp-network": ("ahp_network", "AhpNetwork"),
    "group-tree": ("base_groups", "BaseGroups", "c4.5"),
    "group-bayes": ("base_groups", "BaseGroups", "naive-bayes"),
    "group-mlp": ("base_groups", "BaseGroups", "mlp"),
}


def price_model(name: str = "market") -> PriceModel:
    """Every model is a frozen dataclass, so its `repr` serves as a cache key."""
    if name.lower() not in PRICE_MODELS:
        raise unknown("price model", name, PRICE_MODELS)
    module, model, *arguments = PRICE_MODELS[name.lower()]
    built: PriceModel = getattr(import_module(f"{__package__}.{module}"), model)(*arguments)
    return built
