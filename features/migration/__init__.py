"""Brings ck's data into the vault. A claude-memory-skills vault needs nothing: it is read in place."""
