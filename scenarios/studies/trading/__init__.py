"""Trades between teams before an auction.

`deal.py` is what a deal is and what it does to the auction, and `typed.py` reads one from a line of text. `window.py`
values a deal by paired simulation, `search.py` screens every small deal cheaply, and `trades.py` is the study.
"""
