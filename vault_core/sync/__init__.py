"""A vault's git repository. Callers use `repository`, `commit` and `exchange`; see docs/sync.md."""
