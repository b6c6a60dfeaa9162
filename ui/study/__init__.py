"""Wizard-of-Oz studies: a person stands in for the recognizer, so that researchers learn what a scenario needs."""


class StudyError(Exception):
    """A study cannot be run or read. The message is for the user and names the cause."""
