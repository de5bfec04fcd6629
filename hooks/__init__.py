"""What Claude Code runs: one entry point per event, and the worker that they start."""
