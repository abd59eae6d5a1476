"""The franchise agent: the bidder behind `market`, `mvp` and the presets, which differ only in their `AgentConfig`.

The logarithm of its limit is the room's view of the player, plus the team's own bias and noise, plus a weighted sum of
motives such as a hole in the squad or a full purse. The files, in the order in which they act:

- `market_params.py`: the fitted parameters of `market`, and the views and biases that follow from them.
- `list_outlook.py`: what is computed once from the list, such as the supply still to come and each player's fallbacks.
- `plans.py`: target players chosen by the squad MILP, for `mvp`.
- `state.py`: each team's needs, funds and targets in each run, and their update after a sale.
- `limits.py`: the limit for the current lot.
- `nominations.py`: whom to ask for in the accelerated and recall rounds.
- `bidder.py`: `AgentConfig`, and the `Bidder` that calls the rest. Start reading here.
"""
