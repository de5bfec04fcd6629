"""Choosing another vault for a project: which one is meant, the marker, and copying notes there."""
