"""The operating system's voice. pyttsx3 is unreliable when kept running, so each phrase gets a process of its own."""

import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path
from typing import Any

from device.data.errors import HandsayError

TIMEOUT_SECONDS = 15
WORDS_A_MINUTE = 160


class SystemVoice:
    def synthesise(self, text: str, speed: float = 1.0) -> bytes:
        # eSpeak, SAPI and macOS would take these for the start of phonemes or markup.
        plain = text.translate(str.maketrans("[]<>", "()()"))
        with tempfile.TemporaryDirectory() as folder:
            sound = Path(folder, "speech.wav")
            command = _command(sound, round(WORDS_A_MINUTE * speed), sys.platform)
            done = subprocess.run(command, input=plain.encode(), capture_output=True, timeout=TIMEOUT_SECONDS)
            if not sound.exists():
                cause = (done.stderr.decode(errors="replace").strip() or "it made no sound").splitlines()[-1]
                raise HandsayError(f"the system voice failed (on Linux it needs espeak-ng): {cause}")
            return sound.read_bytes()


def _command(sound: Path, rate: int, platform: str) -> list[str]:
    """It reads the text from its standard input."""
    if platform == "darwin":  # there pyttsx3 writes AIFF-C whatever the file's name, and the mixer refuses that
        return ["say", "-r", str(rate), "-o", str(sound), "--file-format=WAVE", "--data-format=LEI16@22050"]
    return [sys.executable, "-P", "-m", __name__, str(sound), str(rate)]


def _save(engine: Any, text: str, path: str, rate: int) -> None:
    finished = threading.Event()
    engine.connect("finished-utterance", lambda **_: finished.set())
    # eSpeak takes a setting in on a thread of its own, and drops it if runAndWait comes first.
    engine.proxy.setBusy(False)
    engine.setProperty("rate", rate)
    deadline = time.monotonic() + 1
    while engine.getProperty("rate") != rate and time.monotonic() < deadline:
        time.sleep(0.002)
    engine.proxy.setBusy(True)
    engine.save_to_file(text, path)
    engine.runAndWait()
    # With eSpeak, that returns before the file is written. SAPI has written it, and never says so.
    if engine.driver_name == "espeak":
        finished.wait(TIMEOUT_SECONDS / 2)


if __name__ == "__main__":
    import pyttsx3

    _save(pyttsx3.init(), sys.stdin.buffer.read().decode(), sys.argv[1], int(sys.argv[2]))
