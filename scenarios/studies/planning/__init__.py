"""Advice for one team from any point in an auction, and the plan that is made of it."""
