"""A vault on disk: its layout, its project pages and the catalog of its notes."""
