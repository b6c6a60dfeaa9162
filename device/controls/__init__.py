"""Wrist buttons, clickers, knobs and dials."""
