"""Auction day: the record of the room as it happens, the advice on it, and the page that shows both."""
