"""Simulated gloves that speak the real bytes. They share no tables with the decoders, so each checks the other."""
