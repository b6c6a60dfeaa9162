"""What a few poses tell of each sensor."""
