"""From labelled takes to a model."""
