"""The computer's own battery."""

import psutil


def computer_battery() -> float | None:
    """From 0 to 1. None on mains power, or where the system does not say."""
    try:
        battery = psutil.sensors_battery()
    except (AttributeError, OSError):
        return None
    return battery.percent / 100 if battery and not battery.power_plugged else None
