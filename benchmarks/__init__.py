"""Timings. Run all with `python3 dev.py bench`, or name some. `--one-core` pins them to one core."""
