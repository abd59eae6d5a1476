"""Any file of a user's: its text, its table, its cells and what is wrong with it."""
