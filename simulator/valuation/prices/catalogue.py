"""Price models by name."""

from simulator.valuation.interfaces import PriceModel
from simulator.valuation.models import PRICES
from simulator.valuation.registry import Catalogue, choose

PRICE_MODELS: Catalogue = {
    "market": ("prices.market:MarketPrices",),
    "base-price": ("prices.baselines:BasePrices",),
    "quick-trees": ("prices.baselines:QuickTrees",),
    "hedonic-shares": ("prices.hedonic:ShareHedonic",),
    "hedonic-traits": ("prices.hedonic:TraitHedonic",),
    "ahp-network": ("prices.ahp_network:AhpNetwork",),
    "group-tree": ("prices.base_groups:BaseGroups", "c4.5"),
    "group-bayes": ("prices.base_groups:BaseGroups", "naive-bayes"),
    "group-mlp": ("prices.base_groups:BaseGroups", "mlp"),
}


def price_model(name: str = PRICES) -> PriceModel:
    chosen: PriceModel = choose("price model", PRICE_MODELS, name, judged="ahp-network")
    return chosen
