"""Auction day: recording the sales as they happen, advice on each lot, and the page that shows both."""
