"""Miniature signs, drawn from what a model has learned."""
