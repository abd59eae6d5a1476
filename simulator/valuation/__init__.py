"""What a player is worth, and what he will cost."""
