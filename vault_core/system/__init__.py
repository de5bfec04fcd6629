"""The edges: folders, files, processes, locks and the log."""
