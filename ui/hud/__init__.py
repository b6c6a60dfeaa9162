"""The heads-up display. It draws the state and decides nothing."""
