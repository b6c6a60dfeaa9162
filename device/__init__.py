"""The outside world: gloves, controls and the speaker, and the frames and takes that come from it."""


class DeviceError(Exception):
    """A device cannot be used. The message is for the user and names the cause."""
