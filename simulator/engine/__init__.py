"""The auction engine, which simulates a batch of runs at once.

`room.py` is the sequence of an auction, `hammer.py` sets the hammer price, `bidder.py` is what a strategy implements,
and `observers.py` is how to watch, pause or cancel a simulation.
"""
