"""The folder for a coming auction, drafted from the one before it."""
