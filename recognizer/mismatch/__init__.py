"""Notices a glove that is not as it was taught, and mends its readings where it can."""
