"""Comparing versions of an auction on common random numbers.

`harness.compare` plays them, `digest.Digest` is what comes back, and `paired.paired` gives the difference between two,
with its interval. `scenario.Scenario` describes a version that a user has asked for in a what-if.
"""
