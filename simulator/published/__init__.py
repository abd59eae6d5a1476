"""Published methods and simple baselines, kept for comparison with the default models.

Nothing imports this package directly. Its models are loaded by name through `simulator.valuation.registry`.
"""
