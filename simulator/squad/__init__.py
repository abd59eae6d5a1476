"""A squad's strength, the wins that it is worth, and the best squad that a purse buys.

`shapes.py` states what a balanced side is, `picking.py` picks one, and `strength.py` scores squads with it, in runs a
season over replacement players. `season.py` turns those into wins and odds. `optimiser.py` chooses squads under
`constraints.py` and a team's `brief.py`, with the mixed-integer programme of `milp.py`. `lineup` gives any squad its
batting order, keeper and overs.
"""
