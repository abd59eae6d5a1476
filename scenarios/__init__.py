"""The questions that a strategist asks."""
