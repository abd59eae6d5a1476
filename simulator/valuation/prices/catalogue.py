"""The documented way to get a price model by name."""

from simulator.valuation.interfaces import PriceModel
from simulator.valuation.registry import PRICE_MODELS, PRICES


def price_model(name: str = PRICES) -> PriceModel:
    return PRICE_MODELS.create(name)
