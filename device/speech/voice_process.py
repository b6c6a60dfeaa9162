"""The voice's own process. Until Piper's model has been downloaded, the system's voice speaks in its place."""

import threading
from multiprocessing.connection import Connection

from device.data.errors import HandsayError
from device.speech.events import VoiceChanged
from device.speech.piper_voice import MODELS, PiperVoice, files_of
from device.speech.system_voice import SystemVoice

ALIVE_SECONDS = 1.0


class VoiceProcess:
    """It sends a `VoiceChanged` first and at each change, and answers each text with a sound file or a complaint."""

    def __init__(self, name: str, pipe: Connection) -> None:
        self._name, self._pipe = name, pipe
        self._voice: PiperVoice | SystemVoice = SystemVoice()
        self._sending = threading.Lock()
        self._settled = threading.Event()

    def serve(self) -> None:
        if self._name not in MODELS:
            self._settle(VoiceChanged("system", ready=True))
        elif files_of(self._name).cached():
            self._load()
        else:
            self._downloaded(0)
            threading.Thread(target=self._load, name="download", daemon=True).start()
        while True:
            self._send(self._answer(*self._pipe.recv()))

    def _answer(self, text: str, speed: float) -> bytes | str:
        standing_in = not self._settled.is_set()
        try:
            return self._voice.synthesise(text, speed)
        except Exception as error:  # whatever a voice raises, the wearer must be told
            if not standing_in:
                return str(error) if isinstance(error, HandsayError) else f"the voice failed: {error}"
        while not self._settled.wait(ALIVE_SECONDS):  # there is no system voice, so the phrase waits for Piper
            self._send(None)
        return self._answer(text, speed)

    def _load(self) -> None:
        try:
            self._voice = PiperVoice(self._downloaded, self._name)
        except Exception as error:  # no network, a damaged file, a runtime that will not load
            cause = str(error).partition("\n")[0][:300]
            self._settle(VoiceChanged("system", ready=True, note=f"Piper is unavailable: {cause}"))
        else:
            self._settle(VoiceChanged(self._name, ready=True))

    def _downloaded(self, share: float) -> None:
        self._send(VoiceChanged(self._name, ready=False, note=f"Downloading the voice: {share:.0%}"))

    def _settle(self, status: VoiceChanged) -> None:
        self._send(status)
        self._settled.set()

    def _send(self, message: VoiceChanged | bytes | str | None) -> None:
        """None is only a sign of life."""
        with self._sending:
            self._pipe.send(message)


def serve_voice(name: str, pipe: Connection) -> None:
    VoiceProcess(name, pipe).serve()
