"""Landmarks that other programs saved, as the channels of a camera."""
