"""Piper, a neural voice that runs on the device. Its model is downloaded once."""

import io
import json
import re
import wave
from collections.abc import Callable, Iterator

from device.speech.hub_files import HubFiles
from device.speech.piper_model import PiperModel

REPOSITORY = "rhasspy/piper-voices"
MODELS = {
    "piper": "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx",
    "john": "en/en_US/john/medium/en_US-john-medium.onnx",
    "cori": "en/en_GB/cori/high/en_GB-cori-high.onnx",
}
BREATH_LETTERS = 100


def files_of(name: str) -> HubFiles:
    return HubFiles(REPOSITORY, (MODELS[name], f"{MODELS[name]}.json"))


class PiperVoice:
    def __init__(self, on_download: Callable[[float], None], name: str = "piper") -> None:
        import piper

        model, settings = files_of(name).fetch(on_download)
        config = piper.PiperConfig.from_dict(json.loads(settings.read_bytes()))
        self._voice = piper.PiperVoice(PiperModel(model), config)
        self.synthesise(
            "Hello."
        )  # the first phrase reads the weights from the disk, which a real one must not wait for

    def synthesise(self, text: str, speed: float = 1.0) -> bytes:
        from piper import SynthesisConfig

        pace = SynthesisConfig(length_scale=self._voice.config.length_scale / speed)
        # Piper reads [[ ]] as phonemes, but a phrase is only ever text.
        sound, plain = io.BytesIO(), text.replace("[", "(").replace("]", ")")
        with wave.open(sound, "wb") as file:
            file.setparams((1, 2, self._voice.config.sample_rate, 0, "NONE", ""))
            for breath in _breaths(plain):
                self._voice.synthesize_wav(breath, file, pace, set_wav_format=False)
        return sound.getvalue()


def _breaths(text: str) -> Iterator[str]:
    """Memory grows with what is said at once, so a long text is cut, at a pause if it has one."""
    while len(text) > BREATH_LETTERS:
        head = re.match(r".{20,}[.?!,;:] |.+ |.+", text[:BREATH_LETTERS], re.DOTALL)
        assert head
        yield head[0]
        text = text[head.end() :]
    yield text
