"""From features to a score for every state. The search knows nothing of how."""
