"""Simulated gloves that speak the real bytes. They share no tables with the decoders, so each checks the other.

Each is made freshly powered on, from a function that gives the hand's poses, and has no I/O or clock of its own.
`receive(data, now)` takes bytes from the host. `transmit(now)` gives all that has fallen due, a notification an item.
"""
