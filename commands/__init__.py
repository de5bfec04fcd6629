"""The `vaultline` command line, one module per command."""
