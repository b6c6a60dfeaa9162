"""Notices a glove that is not as it was taught, and mends its readings where it can.

A slip is one change to the glove, such as two exchanged wires. A mend is a transform of the readings that undoes any
number of slips. `watch` collects a wearing's readings, `evidence` scores a mend against what was `taught`, `search`
finds the best mend, and `verdict` decides whether to use it.
"""
