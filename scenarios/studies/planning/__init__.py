"""Advice for one team from any point in an auction, and the plan that is made of it.

A walk-away price comes from `Adviser` in `advice.py`, whose docstring gives the three methods. `targets.py` chooses the
method for each target of a plan, and `playout.py` holds the most exact one.

`team_context.py` is the team's state and limits, and `room_forecast.py` simulates the rest of the auction. `tables.py`,
`squads.py`, `reasons.py` and `sheet.py` turn the advice into the plan's tables.
"""
