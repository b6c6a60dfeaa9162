"""A book's course of lessons, without the optional ones, as the simulated signer would record them."""

from collections import Counter

from calibration.teaching.lessons import lessons
from device.data.takes import Take
from device.simulation.signer import SimulatedSigner, simulated_takes
from phrasebook.book import Phrasebook
from phrasebook.notation import Pattern
from recognizer.model import Model
from recognizer.training.embedded import GAUSSIANS_ALONE, train_embedded
from recognizer.training.progress import Progress

HASTY = GAUSSIANS_ALONE.changed(passes=2)
TAKES_A_SIGN = 2


def simulated_corpus(book: Phrasebook, wearers: int, repeats: int = 1, seed: int = 0) -> list[Take]:
    return simulated_takes(_prompts(book), wearers, repeats, seed)


def simulated_model(book: Phrasebook, progress: Progress = iter) -> Model:
    """A model of the course's signs that is ready in a moment.

    The simulated signer varies so little that Gaussians and two takes of each sign are enough for it.
    """
    signer, takes, counts = SimulatedSigner(), [], Counter[str]()
    for prompt in _prompts(book):
        if min(counts[sign] for sign in prompt) < TAKES_A_SIGN:
            counts.update(prompt)
            takes.append(signer.take(prompt))
    return train_embedded(takes, None, HASTY, progress, undo_drift=False).model


def _prompts(book: Phrasebook) -> list[Pattern]:
    return [prompt for lesson in lessons(book, {}) for prompt in lesson.prompts]
