"""What Vaultline remembers outside the vault: jobs, sessions, the registry of choices, and problems."""
