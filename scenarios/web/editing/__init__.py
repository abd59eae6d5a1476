"""Changes to the user's brief and scouting table that leave the rest of each file as it was."""
