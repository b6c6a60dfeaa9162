"""Word error of captions on real speech, as recorded and in SIMULATED rooms.

The final captions do not depend on the pace, so this does not wait for the sound to play. The first ten readers were
used to choose the settings, and the other ten were not.
"""

from pathlib import Path

from benchmarks._timing import show
from device.captions.moonshine import Moonshine
from tests.support.speech import final_words, joined, readings, with_echo, with_noise, word_error, words

ROOMS = {
    "as recorded": lambda sound: sound,
    "echo of 0.5 s": with_echo,
    "noise 20 dB below": lambda sound: with_noise(sound, 20),
    "noise 10 dB below": lambda sound: with_noise(sound, 10),
    "echo, and noise 15 dB below": lambda sound: with_noise(with_echo(sound), 15),
}


def main(_: Path) -> None:
    model, read = Moonshine(), readings()
    halves = read[: len(read) // 2], read[len(read) // 2 :]
    said = [" ".join(text for _, text in half) for half in halves]
    for room, heard_in in ROOMS.items():
        heard = [final_words(model, heard_in(joined(sound for sound, _ in half))) for half in halves]
        whole = word_error(" ".join(said), " ".join(heard))
        show(f"{room}: {len(words(' '.join(said)))} words", 100 * whole, "%", "6" * (room == "as recorded"))
        show("  the ten readers that nothing was chosen on", 100 * word_error(said[1], heard[1]), "%")
