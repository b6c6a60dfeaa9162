"""A conversation as it runs: the one loop, and the workers beside it."""
