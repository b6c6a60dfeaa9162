"""The base model's fingerspelling: letters and digits, which pass too quickly for its signs' encoder."""
