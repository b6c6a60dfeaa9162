"""Writes the files that users name, without ever destroying another file."""
