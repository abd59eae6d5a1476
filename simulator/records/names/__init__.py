"""Comparing players' names, for the lookup (`roster`), the live finder, the linker and scouting tables.

`spelling` compares two names, `aliases` knows who has had which name, and `identity` decides whether two entries on
lists are one person.
"""
