"""Other people's logs to takes. Each file is read as a `Log`, then labelled, timed and cut."""
