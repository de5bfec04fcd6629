"""Ranked full-text search: files become passages of words in an index, which a query ranks."""
