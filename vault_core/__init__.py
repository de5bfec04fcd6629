"""The library: transcript, redact, draft, note, vault, sync, brief. It prints nothing."""

__version__ = "0.2.0"
