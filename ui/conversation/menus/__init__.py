"""The lists that the dial moves through. Each is a function of the state, and each opens on "Back"."""
