"""Tournaments and tuning: strategies played in the same seats on common random numbers, and compared."""
