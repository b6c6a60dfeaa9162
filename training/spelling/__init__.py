"""What makes the base model's letter network."""
