"""Changing an auction, and measuring the change on the same luck."""
