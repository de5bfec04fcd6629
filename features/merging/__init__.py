"""Joining two projects that are really one."""
