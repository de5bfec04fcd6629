"""What the next session is told."""
