"""The conversation: a state machine without I/O."""
