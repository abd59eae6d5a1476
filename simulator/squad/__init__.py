"""A squad's strength in wins, and the best squad that a purse buys."""
