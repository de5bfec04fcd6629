"""The full picture of a project, for `resume` and `info`."""
