"""A module a command, each with a function `command`.

`backtest_market.py` is `warroom backtest market`, `check_strategy.py` is `check-strategy`, `import_.py` is `import`.
"""
