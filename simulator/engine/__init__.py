"""The auction room, over many runs at once."""
