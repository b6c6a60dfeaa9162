"""What every package shares: frames, takes, channels, the error that users see, and reading and writing files."""
