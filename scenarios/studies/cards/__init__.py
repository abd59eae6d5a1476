"""The parts that `player`, `players` and `compare` share: who is meant, his cricket, and searching by it."""
