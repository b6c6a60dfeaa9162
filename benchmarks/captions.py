"""Captions of real speech through the real `handsay run` and its window, while a camera tracks hands.

It plays in real time, for four minutes.
"""

import time
from pathlib import Path

import numpy as np
import psutil
from rapidfuzz.distance import Levenshtein

from benchmarks._timing import show
from benchmarks._word_times import word_ends
from device.captions.moonshine import Moonshine
from device.captions.utterances import RATE_HZ
from tests.support.commands import Windowed
from tests.support.data import shared
from tests.support.speech import joined, readings, word_error, words, write_wav

PAUSE_SECONDS = 0.5
LAST_SECONDS = 10  # the captions' process must still be there when its time is read


def main(folder: Path) -> None:
    Moonshine()  # its first use downloads it
    read = readings()
    sound = write_wav(folder / "speech.wav", joined((samples for samples, _ in read), PAUSE_SECONDS))
    lengths = [len(samples) / RATE_HZ + PAUSE_SECONDS for samples, _ in read]
    with Windowed("run", "--camera", shared("video/signs"), "--captions", sound) as session:
        start = session.expect("captions", on=True)["at"]
        children = psutil.Process(session.process.pid).children()
        before = [sum(each.cpu_times()[:2]) for each in children]
        time.sleep(sum(lengths) - LAST_SECONDS)
        spent = max(sum(each.cpu_times()[:2]) - then for each, then in zip(children, before, strict=True))
        share = spent / (time.monotonic() - start)
        session.expect("captions", on=False)
    captions = [each for each in session.seen if each["event"] == "caption"]
    said = " ".join(text for _, text in read)
    heard = " ".join(each["text"] for each in captions if each["final"])
    begins = start + np.cumsum([0, *lengths[:-1]])
    ends = np.concatenate(
        [at + word_ends(samples, words(text)) for at, (samples, text) in zip(begins, read, strict=True)]
    )
    delays = _delays(captions, words(said), ends)
    show(f"word error, of {len(ends)} words", 100 * word_error(said, heard), "%", "6")
    show(f"from a word's end until it shows rightly, median of {len(delays)}", np.median(delays), "s")
    show("  95th percentile", np.percentile(delays, 95), "s", "1")
    show("  share within a second", 100 * np.mean(delays <= 1), "%")
    show("share of a core for captions, of talk with no break", 100 * share, "%", "50")


def _delays(captions: list[dict], said: list[str], ends: np.ndarray) -> np.ndarray:
    """Of the words that are right in some caption."""
    shown, settled = np.full(len(said), np.nan), []
    for caption in captions:
        heard = [*settled, *words(caption["text"])]
        begun = int(np.searchsorted(ends, caption["at"])) + 1
        for block in Levenshtein.opcodes(said[:begun], heard).as_matching_blocks():
            places = slice(block.a, block.a + block.size)
            shown[places] = np.fmin(shown[places], caption["at"])
        settled = heard if caption["final"] else settled
    return (shown - ends)[~np.isnan(shown)]
