"""Renews the manual's screenshots, by clicking through the real window on an X server of its own.

The signing and the camera are SIMULATED, as the window says. The other person's voice is a synthetic one.
"""

import io
import threading
import time
import wave
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from PIL import Image, ImageGrab

from benchmarks._trials import DOCS
from device.speech.piper_voice import PiperVoice
from tests.support.desktop import ByMouse, desktop

IMAGES = DOCS / "images"
SIZE, COLOURS = (480, 360), 64
FRAME_SECONDS = 0.2
RENT = "How much is the rent?"
THEIR_WORDS, THEIR_SILENCE_SECONDS = "Hello, please come in. When would you like to move?", 60


class Sitter(ByMouse):
    """A wearer who poses for pictures."""

    def choose(self, label: str, clicks: int = 1) -> None:
        super().choose(label, clicks)
        self.do("mousemove", 0, 0)  # or whatever comes under the pointer is outlined

    def type(self, text: str) -> None:
        self.look()
        self.do("type", "--delay", 30, text)

    def close_menus(self) -> None:
        self.do("key", "Escape")
        self.shows("Ready")

    def grab(self) -> Image.Image:
        return ImageGrab.grab(xdisplay=self._display).resize(SIZE, Image.Resampling.LANCZOS)

    def photograph(self, name: str, showing: str, at_once: bool = False) -> None:
        self.shows(showing)
        time.sleep(0.3 if at_once else 1)
        _in_few_colours(self.grab()).save(IMAGES / f"{name}.png", optimize=True)


def main(folder: Path) -> None:
    with desktop() as display:
        with Sitter(display, "demo") as wearer:
            _sign_and_speak(wearer)
        with Sitter(display, "run", WEBCAMS="sim") as wearer:
            _first_use(wearer)
            _without_signing(wearer)
            _teach(wearer)
        with Sitter(display, "run") as wearer:
            _learn_in_use(wearer)
        with Sitter(display, "run", "--captions", _their_voice(folder / "them.wav")) as wearer:
            wearer.expect("caption", final=True)
            wearer.photograph("guide-captions", "Listening")
    print(f"  The pictures are in {IMAGES}")


def _sign_and_speak(wearer: Sitter) -> None:
    wearer.expect("voice")
    wearer.shows("Sensors")
    with _filmed(wearer, IMAGES / "demo.gif"):
        wearer.choose("Sign")
        wearer.photograph("guide-signing", "Done")
        wearer.expect("performed")
        wearer.choose("Done")
        wearer.photograph("guide-list", RENT)
        wearer.choose(RENT)
        wearer.photograph("guide-speaking", "Speaking", at_once=True)
        wearer.shows("Spoken")
        wearer.look()
    wearer.choose("Big text")
    wearer.photograph("guide-big-text", "Open a window for their reply")


def _first_use(wearer: Sitter) -> None:
    wearer.photograph("guide-welcome", "Welcome")
    wearer.choose("Yes, use the webcam")
    wearer.expect("link", up=True)
    wearer.photograph("guide-sit", "Sit like this")
    wearer.choose("OK")
    wearer.photograph("guide-check", "Check 1 of 5")
    wearer.choose("Finish")
    wearer.expect("voice")
    wearer.photograph("guide-ready", "Ready")


def _without_signing(wearer: Sitter) -> None:
    wearer.type("Is there a dishwa")
    wearer.photograph("guide-typing", "dishwasher")
    wearer.close_menus()
    wearer.choose("Quick")
    wearer.photograph("guide-quick", "Thank you.")
    wearer.type("can I move in")
    wearer.choose("Can I move in ___?")
    wearer.photograph("guide-gap", "Date")
    wearer.type("3/1")
    wearer.photograph("guide-date", "Can I move in on March 1st?")
    wearer.close_menus()
    wearer.choose("Menu")
    wearer.photograph("guide-menu", "Topics")
    wearer.choose("Search")
    wearer.type("take it")
    wearer.choose("I'll take it.")
    wearer.photograph("guide-promise", "Are you sure?")
    wearer.close_menus()


def _teach(wearer: Sitter) -> None:
    wearer.choose("Menu")
    wearer.choose("Teach")
    wearer.photograph("guide-teach", "A new phrase")
    wearer.choose("A new phrase")
    wearer.type("Is there a gym?")
    wearer.photograph("guide-new-phrase", "Teach it now")


def _learn_in_use(wearer: Sitter) -> None:
    wearer.expect("link", up=True)
    for label in ("Sign", "Done", "Find my phrase", "Search"):
        wearer.choose(label)
    wearer.type("rent")
    wearer.choose(RENT)
    wearer.photograph("guide-learn", "Learn it?")


def _their_voice(path: Path) -> Path:
    """The silence after it keeps the captions listening."""
    spoken = io.BytesIO(PiperVoice(lambda _: None).synthesise(THEIR_WORDS))
    with wave.open(spoken) as speech, wave.open(str(path), "wb") as file:
        file.setparams(speech.getparams())
        file.writeframes(speech.readframes(speech.getnframes()))
        file.writeframes(bytes(THEIR_SILENCE_SECONDS * speech.getframerate() * speech.getsampwidth()))
    return path


@contextmanager
def _filmed(wearer: Sitter, path: Path) -> Iterator[None]:
    frames, done = [], threading.Event()

    def film() -> None:
        while not done.wait(FRAME_SECONDS):
            frames.append(wearer.grab())

    (camera := threading.Thread(target=film, daemon=True)).start()
    yield
    done.set()
    camera.join()
    first, *others = map(_in_few_colours, frames)
    first.save(path, save_all=True, append_images=others, duration=1000 * FRAME_SECONDS, loop=0)


def _in_few_colours(picture: Image.Image) -> Image.Image:
    return picture.quantize(COLOURS, Image.Quantize.FASTOCTREE, dither=Image.Dither.NONE)
