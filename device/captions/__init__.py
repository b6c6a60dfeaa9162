"""Captions of the partner's speech, made on the device."""
