"""The impact rating, which measures players in cricket runs: quality a ball, impact a season, and selection."""
