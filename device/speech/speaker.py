"""Makes and plays speech on threads of its own."""

import queue
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress

import pygame

from device.data.errors import HandsayError
from device.speech.events import OutputChanged, SpeechEnded, SpeechFailed, SpeechStarted, VoiceChanged
from device.speech.output import Output
from device.speech.playback import POLL_SECONDS, Playback
from device.speech.synthesiser import Synthesiser
from device.speech.voice import Voice
from device.workers import Trouble, start_worker

KEPT_SOUNDS = 32
WATCH_SECONDS, REOPEN_SECONDS = 0.5, 3.0  # looking at an open output is cheap; trying to open one is not


SpeechEvent = SpeechStarted | SpeechEnded | SpeechFailed | VoiceChanged | OutputChanged | Trouble


class Speaker:
    """It is given words as `wording` writes them. Call it from one thread. Only `close` blocks."""

    def __init__(
        self, voice: Voice, post: Callable[[SpeechEvent], None], sounding: Callable[[bool], None] = lambda _: None
    ) -> None:
        """`sounding` is told just before each sound begins, and as soon as it has ended."""
        self._voice, self._post, self._sounding = voice, post, sounding
        self._synthesiser = Synthesiser(voice.name, post)
        self._making = ThreadPoolExecutor(1, "synthesis")
        self._sounds: dict[str, Future[bytes]] = {}  # by their words, with the most recently wanted last
        self._downloads = 0  # how many voices had been downloaded when those were made
        self._wanted: tuple[str, ...] = ()
        self._saying: Future[bytes] | None = None
        self._interrupt = threading.Event()
        self._output = Output(post)
        self._watch()
        self._making.submit(self._synthesiser.load)
        self._to_play: queue.SimpleQueue[tuple[Playback, Future[bytes]] | None] = queue.SimpleQueue()
        self._closing = threading.Event()
        self._playing = start_worker("speaker", self._serve, post, self._closing)

    def configure(self, voice: Voice) -> None:
        before, self._voice = self._voice, voice
        if (voice.name, voice.speed) != (before.name, before.speed):
            self._cancel_waiting()
            self._sounds.clear()
        if voice.name != before.name:
            self._synthesiser.switch(voice.name)
            self._making.submit(self._synthesiser.load)
        self.prepare(*self._wanted)

    def prepare(self, *texts: str) -> None:
        """Make these sounds ahead, in order, without playing them. Other sounds that are still waiting are dropped."""
        self._wanted = texts[:KEPT_SOUNDS]
        self._cancel_waiting()
        for text in self._wanted:
            self._sound_of(text)

    def say(self, turn: int, text: str) -> None:
        self.stop()
        self.prepare()
        self._saying, self._interrupt = self._sound_of(text), threading.Event()
        playback = Playback(turn, self._output, lambda: self._voice, self._interrupt, self._post, self._sounding)
        self._to_play.put((playback, self._saying))

    def stop(self) -> None:
        self._interrupt.set()
        self._saying = None

    def close(self) -> None:
        self.stop()
        self._closing.set()
        self._to_play.put(None)
        self._playing.join()
        self._making.shutdown(wait=False, cancel_futures=True)
        self._synthesiser.close()
        self._making.shutdown()
        pygame.mixer.quit()

    def _cancel_waiting(self) -> None:
        self._sounds = {
            words: kept for words, kept in self._sounds.items() if kept is self._saying or not kept.cancel()
        }

    def _sound_of(self, words: str) -> Future[bytes]:
        if self._downloads != self._synthesiser.downloads:  # the system's voice made them meanwhile
            self._downloads, self._sounds = self._synthesiser.downloads, {}
        sound = self._sounds.pop(words, None)
        if sound is None or (sound.done() and sound.exception()):
            sound = self._making.submit(self._synthesiser.synthesise, words, self._voice.speed)
        self._sounds = dict([*self._sounds.items(), (words, sound)][-KEPT_SOUNDS:])
        return sound

    def _serve(self) -> None:
        while True:
            try:
                job = self._to_play.get(timeout=WATCH_SECONDS if self._output.ok else REOPEN_SECONDS)
            except queue.Empty:
                self._watch()
                continue
            if job is None:
                return
            self._play(*job)

    def _watch(self) -> None:
        with suppress(pygame.error):  # it has posted the change
            self._output.open()
        if self._synthesiser.has_died or self._synthesiser.is_downloading:
            self._making.submit(self._synthesiser.load)

    def _play(self, playback: Playback, sound: Future[bytes]) -> None:
        while not sound.done() and not playback.interrupt.is_set():
            wait([sound], POLL_SECONDS)
        if playback.interrupt.is_set():
            return
        try:
            playback.play(sound.result())
        except pygame.error as error:
            pygame.mixer.quit()
            self._post(SpeechFailed(playback.turn, f"no sound output: {error}"))
            self._watch()
        except (HandsayError, OSError) as error:
            self._post(SpeechFailed(playback.turn, str(error)))
        except Exception as error:  # the wearer must be told, and the next phrase must still be played
            self._post(SpeechFailed(playback.turn, f"playing failed: {error}"))
