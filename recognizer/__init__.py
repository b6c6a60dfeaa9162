"""From frames to scored sign sequences. It knows no English and no particular glove."""


class RecognizerError(Exception):
    """A model, a grammar or training data cannot be used. The message is for the user and names the cause."""
