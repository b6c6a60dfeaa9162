"""Links move bytes, and know nothing of what they mean."""
