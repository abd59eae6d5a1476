"""Players measured in runs: quality a ball, impact a season, and the chance of being picked."""
