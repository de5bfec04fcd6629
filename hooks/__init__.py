"""What Claude Code runs: one entry point per event, and the worker that they start."""

from vault_hooks import quick_imports

quick_imports.install()
