"""Price models by name. Each is imported only when asked for."""

from importlib import import_module

from simulator.league.errors import unknown
from simulator.valuation.interfaces import PriceModel

# Name: module, class and arguments.
PRICE_MODELS: dict[str, tuple[str, ...]] = {
    "market": ("market", "MarketPrices"),
}


def price_model(name: str = "market") -> PriceModel:
    """Every model is a frozen dataclass, so its `repr` serves as a cache key."""
    if name.lower() not in PRICE_MODELS:
        raise unknown("price model", name, PRICE_MODELS)
    module, model, *arguments = PRICE_MODELS[name.lower()]
    built: PriceModel = getattr(import_module(f"{__package__}.{module}"), model)(*arguments)
    return built
