"""Recognising takes while their frames arrive."""

from math import inf

from device.data.errors import HandsayError
from device.data.frames import Frames
from handsay.api.arguments import frames_of
from phrasebook.translator import Translation, Translator
from recognizer.models import new_session


class Stream:
    """Push a take's frames as they come, and finish it. The next push begins the next take of the same session."""

    def __init__(self, translator: Translator) -> None:
        self._translator, self._session = translator, new_session(translator.model)
        self._decoding, self._last_time = translator.begin(self._session), -inf

    def push(self, frames: Frames) -> None:
        if not len(frames := frames_of(frames, "the stream")):
            return
        inputs = self._translator.model.inputs
        inputs.require(frames.channels, "the stream")
        if frames.times[0] < self._last_time and not inputs.has_camera:  # a camera's frames come later than a glove's
            raise HandsayError("time ran backwards in the stream: finish or restart a take before pushing the next")
        self._last_time = frames.times[-1]
        # The decoder may hold them until the finish, and the caller may fill its buffer again before that.
        self._decoding.push(Frames(frames.channels, frames.times.copy(), frames.values.copy()))

    @property
    def signs(self) -> tuple[str, ...]:
        """The best signs so far, which later frames may change. From a camera, only the base model gives any."""
        return self._translator.so_far(self._decoding)

    def finish(self) -> Translation:
        result = self._translator.finish(self._decoding)
        self.restart()
        return result

    def restart(self) -> None:
        """Drop the take under way. The session learns nothing from it."""
        self._decoding, self._last_time = self._translator.begin(self._session), -inf
