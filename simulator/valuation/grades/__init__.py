"""Grades A to D: as bands of impact, as earned in a season, and as forecast by a classifier."""
