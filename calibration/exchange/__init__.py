"""Takes and profiles in files that other programs read: tables, HTK and backups."""
