"""Auctions and matches, shipped and the user's own. `auctions` and `past` are the ways in."""
