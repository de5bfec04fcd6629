"""The edges: folders, files, processes, JSON and errors."""
