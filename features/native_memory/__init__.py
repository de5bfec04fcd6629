"""Saved decisions in Claude Code's own memory: one topic file for each project, and one line in its index."""
