"""The optimizer: bids each player's marginal value to the squad, with shadow prices on money and squad slots."""
