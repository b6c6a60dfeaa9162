"""AcceleGlove: six accelerometers, which answer each poll with 18 decimal counts."""

import re
from math import inf

from device.protocols.decoder import Decoder, Discarded, Result, Sample

SENSORS = ("thumb", "index", "middle", "ring", "little", "palm")
CHANNELS = tuple(f"{sensor}_{axis}" for sensor in SENSORS for axis in "xyz")
POLL = b"w"
QUIET_SECONDS = 0.03  # longer than a USB serial adapter holds bytes back
REPLY_SECONDS = 0.25
MAX_WORD_BYTES = 8
_COUNT = re.compile(rb"-?\d{1,5}")
_DAMAGED = Discarded("the glove sends damaged replies")


class AcceleGloveDecoder(Decoder):
    """A reply's ending is not known. It may be white space after the last count, or just a quiet line."""

    def __init__(self) -> None:
        self._words: list[bytes] = []
        self._unfinished = b""
        self._held: list[Result] = []  # found out by `outgoing`, which cannot return them
        self._heard = self._answered = self._ends_replies = False
        self._polled_at = self._heard_at = -inf

    def feed(self, chunk: bytes) -> list[Result]:
        results, self._held = self._held, []
        if chunk:
            self._heard = True
            words = (self._unfinished + chunk).split()
            self._unfinished = b"" if chunk[-1:].isspace() else words.pop()[:MAX_WORD_BYTES]
            for word in words:
                if self._words or _COUNT.fullmatch(word):  # skips a prefix or a banner
                    self._words.append(word)
                if len(self._words) == len(CHANNELS):
                    results.append(reply := _decode(self._words))
                    self._words = []
                    if isinstance(reply, Sample):
                        self._answered = self._ends_replies = True
        return results

    def outgoing(self, now: float) -> bytes:
        if self._heard:
            self._heard, self._heard_at = False, now
        quiet = self._polled_at < self._heard_at <= now - QUIET_SECONDS
        if not (self._answered or quiet or now - self._polled_at >= REPLY_SECONDS):
            return b""
        if self._words:
            # From a glove that does end its replies, a count with nothing after it may have lost digits.
            whole = quiet and not self._ends_replies
            self._held.append(_decode([*self._words, self._unfinished]) if whole else _DAMAGED)
        self._words, self._unfinished, self._answered, self._polled_at = [], b"", False, now
        return POLL


def _decode(words: list[bytes]) -> Sample | Discarded:
    if len(words) == len(CHANNELS) and all(map(_COUNT.fullmatch, words)):
        return Sample(CHANNELS, tuple(map(float, words)))
    return _DAMAGED
