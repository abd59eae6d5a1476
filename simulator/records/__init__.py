"""Auctions and matches, shipped and the user's own. The entry points are `auctions`, `past` and `roster`.

Each of these uses only those before it: `files`, `matches`, `names`, `roster`, `folders`, `links`, `auctions`, `past`.
The exception is that `names` finds the shipped auctions through `folders.settings`.
"""
