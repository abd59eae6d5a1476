"""Published price models, and baselines for the market backtest."""
