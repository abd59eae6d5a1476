"""Grades A to D: by the published rules, as earned in a season, and as forecast by a classifier."""
