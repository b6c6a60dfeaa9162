"""Shapes and text on the display's canvas, for every screen."""
