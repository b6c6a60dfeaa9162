"""English phrases and the ways of signing them, and from a take to its ranked phrases."""


class PhrasebookError(Exception):
    """A phrasebook or another spreadsheet cannot be used. The message is for the user and names the cause."""
