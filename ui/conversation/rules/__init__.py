"""What each event does, by the part of the conversation that it belongs to."""
