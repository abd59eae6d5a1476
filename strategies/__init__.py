"""Ways of bidding, one to a file."""
