"""Finding the best paths through HMM states. It knows only their scores."""
