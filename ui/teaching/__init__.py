"""The screens that fit the device to a wearer: set-up, calibration and recording."""
