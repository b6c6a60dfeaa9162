"""What to record, whether a take is good, and keeping the model up to date with it."""
