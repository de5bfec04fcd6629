"""A vault's git repository. Callers use `repository`, `unpublished`, `history` and `run`."""
