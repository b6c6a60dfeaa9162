"""takes, export, backup and restore."""
