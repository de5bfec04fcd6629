"""Optional: a finished session's draft, reworded by a model through the user's own Claude Code."""
