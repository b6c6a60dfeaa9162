"""Piper, a neural voice that runs on the device. Its model is downloaded once."""

import io
import os
import threading
import wave
from collections.abc import Callable
from typing import Any

REPOSITORY = "rhasspy/piper-voices"
MODELS = {
    "piper": "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx",
    "john": "en/en_US/john/medium/en_US-john-medium.onnx",
    "cori": "en/en_GB/cori/high/en_GB-cori-high.onnx",
}


class PiperVoice:
    def __init__(self, on_download: Callable[[float], None], name: str = "piper") -> None:
        # Both libraries report home unless told not to before they are imported.
        os.environ.update(ORT_DISABLE_TELEMETRY="1", HF_HUB_DISABLE_TELEMETRY="1")
        import piper

        model = MODELS[name]
        self._voice = piper.PiperVoice.load(_fetch(model, on_download), _fetch(f"{model}.json", lambda _: None))

    def synthesise(self, text: str, speed: float = 1.0) -> bytes:
        from piper import SynthesisConfig

        pace = SynthesisConfig(length_scale=self._voice.config.length_scale / speed)
        sound = io.BytesIO()
        with wave.open(sound, "wb") as file:
            # Piper reads [[ ]] as phonemes, but a phrase is only ever text.
            self._voice.synthesize_wav(text.replace("[", "(").replace("]", ")"), file, pace)
        return sound.getvalue()


def _fetch(name: str, on_download: Callable[[float], None]) -> str:
    """The cached file's path. The network is touched only if there is none."""
    from huggingface_hub import hf_hub_download, try_to_load_from_cache
    from tqdm import tqdm

    class Progress(tqdm):  # type: ignore[type-arg]
        def display(self, *args: Any, **kwargs: Any) -> None:
            super().display(*args, **kwargs)
            on_download(self.n / (self.total or 1))

    Progress.set_lock(threading.RLock())  # the default is a semaphore, which would outlive this process
    cached = try_to_load_from_cache(REPOSITORY, name)
    return cached if isinstance(cached, str) else hf_hub_download(REPOSITORY, name, tqdm_class=Progress)
