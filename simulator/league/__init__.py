"""Money, rules, players, teams and auctions: facts, with no input or output."""
