"""Whom a team should keep before an auction."""
