"""The planner behind `optimizer`, which bids each player's marginal value to the best squad it can still complete.

Solving the squad MILP at every lot of every run would be too slow, so it uses a Lagrangian relaxation: money and squad
slots get shadow prices in place of hard limits. The files, in the order in which they act:

- `precompute.py`: the settings, and one team's values, expected prices and opening shadow prices.
- `candidates.py`: the players still to come, ranked at each shadow price of money.
- `quotas.py`: constraints on counts, such as a wicketkeeper or a cap on overseas players.
- `lock_reserves.py`: the money kept back for locked players.
- `best_plan.py`: the team's state in each run, and the best squad at given shadow prices.
- `shadow_prices.py`: adjusting those prices, and the limit and the bid that follow. Start reading here.
- `exact.py`: the same limit from the MILP itself, for `optimizer:exact=true`.
"""
