"""Which project a folder belongs to, and which vault its notes may go to."""
