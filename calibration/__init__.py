"""Fitting the device to a wearer: their takes, import and export, and evaluation."""


class CalibrationError(Exception):
    """Takes or a profile cannot be used. The message is for the user and names the cause."""
