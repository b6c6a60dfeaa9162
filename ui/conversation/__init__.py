"""The conversation: a state machine without I/O, and the one loop that runs it."""
