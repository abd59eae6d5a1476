"""A module a command, each with a function `command`. `backtest_market.py` is `warroom backtest market`."""
