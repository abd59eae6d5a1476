"""The default models of what a player is worth and what he will cost. `appraisal.appraise` combines them in a board."""
