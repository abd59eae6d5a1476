"""Cricsheet's matches: read, added up for each player, and stored."""
