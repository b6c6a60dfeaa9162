"""Some signs look like spelling to the letter network. This tells them from spelled words."""

from dataclasses import replace

from device.data.takes import base_glosses
from recognizer.base.states import OWN_MARK
from recognizer.decoding import Stretch

PLAIN_FIT = 0.6  # the cosine from which a stretch that looks like spelling may well be a sign
SHAKEN_LETTERS = 3  # the most different letters that one shaken hand shape is read as


def unless_a_sign(stretch: Stretch, nearest: str, fit: float) -> Stretch | None:
    """`nearest` is the sign that fits the stretch best, as the topology names it.

    One letter or digit alone is a sign. So is a stretch that plainly fits a sign that the wearer taught, or a sign
    with a shaken hand shape. Any other sign that it plainly fits is offered beside the word.
    """
    [gloss] = base_glosses([nearest])
    if len(stretch.signs) < 2:
        return None
    if fit <= PLAIN_FIT or len(gloss) == 1:
        return stretch
    return None if nearest.endswith(OWN_MARK) or _is_shaken(stretch, gloss) else replace(stretch, looks_like=gloss)


def _is_shaken(stretch: Stretch, gloss: str) -> bool:
    """The shaken T of BATHROOM reads as T-A-T. A word that begins as the gloss does is that gloss, spelled."""
    repeats = len(set(stretch.signs)) < min(len(stretch.signs), SHAKEN_LETTERS + 1)
    return repeats and not stretch.is_number and "".join(stretch.signs[:2]) != gloss[:2]
