"""Notes as markdown: reading, writing, and merging a draft with what a person wrote."""
