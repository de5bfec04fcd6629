"""Puts Vaultline into Claude Code and into projects, checks it, and takes it out again."""
