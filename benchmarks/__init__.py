"""Timings. Run all with `python3 dev.py bench`, or name some."""
