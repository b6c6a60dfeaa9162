"""Sound in, captions out. It does no I/O, and takes its clock from the caller."""

from collections.abc import Callable, Iterator

import numpy as np

from device.captions.events import Caption
from device.captions.moonshine import Hearing, Moonshine
from device.captions.utterances import FRAME, RATE_HZ, Samples, Utterances

# The utterance under way is heard again this often, or less often if that would take more of a core.
EVERY_SECONDS, CORE_SHARE = 0.35, 0.42
FIRST_SECONDS = 0.7  # of an utterance, before it is first captioned: from less, the model only guesses


class Transcriber:
    """When it falls behind, it skips the draft captions. The final ones are the same at any pace."""

    def __init__(self, model: Moonshine, work_clock: Callable[[], float]) -> None:
        self._model, self._work_clock = model, work_clock
        self._utterances = Utterances()
        self._left_over: Samples = np.zeros(0, np.float32)
        self._draft, self._drafted_samples = Hearing(), 0
        self._due_in = 0.0  # seconds of sound

    def add(self, chunk: bytes, own_voice: bool) -> Iterator[Caption]:
        """The final captions of the utterances that these 16-bit samples end."""
        samples = (np.frombuffer(chunk, "<i2") / 32768).astype(np.float32)
        self._due_in -= len(samples) / RATE_HZ
        samples = np.concatenate([self._left_over, samples])
        whole = len(samples) - len(samples) % FRAME
        self._left_over = samples[whole:]
        for frame in samples[:whole].reshape(-1, FRAME):
            yield from self._final(self._utterances.add(frame, own_voice))

    def so_far(self) -> Iterator[Caption]:
        """A draft of the utterance under way, if one is due. Call it only when no sound is waiting."""
        samples = self._utterances.under_way if self._due_in <= 0 else None
        if samples is None or len(samples) < FIRST_SECONDS * RATE_HZ or len(samples) == self._drafted_samples:
            return
        before, start = self._draft, self._work_clock()
        heard = self._model.hear(samples, before.tokens)
        self._drafted_samples = len(samples)
        self._due_in = max(EVERY_SECONDS, (self._work_clock() - start) / CORE_SHARE)
        if heard.text not in ("", before.text):
            self._draft = heard
            yield Caption(heard.text, final=False)

    def end(self) -> Iterator[Caption]:
        yield from self._final(self._utterances.end())

    def _final(self, samples: Samples | None) -> Iterator[Caption]:
        if samples is not None:
            text, shown = self._model.hear(samples).text, self._draft.text
            self._draft, self._drafted_samples = Hearing(), 0
            if text or shown:
                yield Caption(text, final=True)
