"""Notes and project pages as markdown, where they are in a vault, and the catalog of them."""
