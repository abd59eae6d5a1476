"""Linking the players on a list to their matches."""
