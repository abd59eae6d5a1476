"""Who will sell and for how much: our model of the market, its baselines, and the published models."""
