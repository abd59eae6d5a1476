"""Advice for one team from any point in an auction, and the plan that is made of it.

`walk_away.py` is where a walk-away price comes from, and `playout.py` settles it. `Adviser` in `advice.py` answers for
any lot. `team_context.py` is the team's state and limits, and `room_forecast.py` simulates the rest of the auction.

The other files make the plan: `targets.py` chooses whom to price, and `sheet.py` writes the bid sheet.
"""
