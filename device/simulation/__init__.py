"""A simulated signer, for demos and tests. Its signs are made up, and prove nothing about accuracy."""
