"""Scenarios played on common random numbers, and the paired differences between them."""
