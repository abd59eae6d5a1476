"""Price models by name. Each is imported only when asked for."""

from importlib import import_module
from pathlib import Path

from simulator.league.errors import UserError, unknown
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
    """`ahp-network:FILE` takes the user's own AHP judgements. A model's repr holds all its settings."""
    method, _, file = name.partition(":")
    method = method.strip().lower()
    if method not in PRICE_MODELS:
        raise unknown("price model", method, PRICE_MODELS)
    module, attribute, *arguments = PRICE_MODELS[method]
    model = getattr(import_module(f"{__package__}.{module}"), attribute)
    if file and not hasattr(model, "judged_by"):
        raise UserError(f"The {method} price model takes no judgements. Only ahp-network does.")
    chosen: PriceModel = model.judged_by(Path(file).expanduser()) if file else model(*arguments)
    return chosen
