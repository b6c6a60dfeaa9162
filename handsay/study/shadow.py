"""The real recognizer in a study: which model it has, and the glosses that it suggests afterwards."""

import threading
from contextlib import suppress
from functools import cache

from calibration.profile import Profile
from device.data.errors import HandsayError
from device.data.frames import Frames
from device.data.takes import Take
from handsay.study.turns import Turn
from phrasebook.book import Phrasebook
from phrasebook.translator import Translator
from recognizer.base.model import load_base_model
from recognizer.models import AnyModel, have_landmarks

READINGS = 3


def shadow_model(profile: Profile, with_landmarks: bool) -> AnyModel | None:
    """The profile's model. If it has none, the base model stands in wherever there are hand landmarks."""
    return profile.load_model() or (load_base_model() if with_landmarks else None)


class Suggester:
    """Suggests a turn's glosses for the review page. Any thread may call it."""

    def __init__(self, profile: Profile, book: Phrasebook) -> None:
        self._ways = {phrase.text: phrase.usual_way for phrase in book.phrases}
        self._lock = threading.Lock()

        @cache
        def translator(with_landmarks: bool) -> Translator | None:
            model = shadow_model(profile, with_landmarks)
            return Translator(model, book) if model else None

        self._translator = translator

    def suggest(self, turn: Turn, frames: Frames | None) -> dict[str, str]:
        """Maps each suggestion to where it is from: "recognizer" or "phrasebook"."""
        found = dict.fromkeys([*(self._read(frames) if frames else ()), turn.shadow_signs or ""], "recognizer")
        found.setdefault(" ".join(self._ways.get(turn.meant or turn.picked, ())), "phrasebook")
        return {signs: source for signs, source in found.items() if signs}

    def _read(self, frames: Frames) -> list[str]:
        with self._lock, suppress(HandsayError):  # a model of other sensors, or other signs, has nothing to say
            if translator := self._translator(have_landmarks([Take("", frames)])):
                translator.model.inputs.require(frames.channels, "the turn")
                result = translator.translate(frames)
                # The reading with no grammar comes first, since a participant does not keep to the book.
                return [" ".join(signs) for signs in (result.heard, *result.alternatives[:READINGS])]
        return []
