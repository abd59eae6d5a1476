"""Plain functions that answer a question with tables."""
