"""Sources of glove frames: a real link, a replayed table or the simulated signer."""
