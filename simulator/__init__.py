"""The world of an auction: its facts, records, valuations, squads and the room itself."""
