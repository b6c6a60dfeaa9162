"""The protocols by name, and telling them apart by listening."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from device.protocols.acceleglove import AcceleGloveDecoder
from device.protocols.decoder import Decoder, Result, Sample
from device.protocols.fifth_dimension import FifthDimensionDecoder
from device.protocols.lucid import LucidDecoder
from device.protocols.tap import TapDecoder
from device.protocols.text import TextDecoder
from device.protocols.witmotion import WitMotionBleDecoder, WitMotionSerialDecoder

SAMPLES_TO_RECOGNISE = 2
KEPT_RESULTS = 16


@dataclass(frozen=True)
class GloveProtocol:
    title: str
    decoder: Callable[[], Decoder]
    bauds: tuple[int, ...] = ()  # the usual one first; none for Bluetooth LE
    streams_unasked: bool = True
    finds_own_range: bool = False  # of each finger, afresh whenever it starts


PROTOCOLS = {
    "text": GloveProtocol("lines of text", TextDecoder, (115200, 9600, 57600, 38400, 19200, 230400)),
    "lucid": GloveProtocol("LucidGloves", LucidDecoder, (115200,), finds_own_range=True),
    "witmotion": GloveProtocol("WitMotion IMU", WitMotionSerialDecoder, (9600, 115200)),
    "5dt": GloveProtocol("5DT Data Glove 5", FifthDimensionDecoder, (19200, 9600)),
    "acceleglove": GloveProtocol("AcceleGlove", AcceleGloveDecoder, (38400,), streams_unasked=False),
    "witmotion-ble": GloveProtocol("WitMotion IMU", WitMotionBleDecoder),
    "tap": GloveProtocol("Tap Strap", TapDecoder, streams_unasked=False),
}


class FirstToDecode(Decoder):
    """Runs several decoders side by side, and becomes the first that yields samples. Until then it sends nothing."""

    def __init__(self, decoders: Mapping[str, Decoder]) -> None:
        self._decoders = dict(decoders)
        self._held: dict[str, list[Result]] = {name: [] for name in decoders}

    @property
    def protocol(self) -> str | None:
        return next(iter(self._decoders)) if len(self._decoders) == 1 else None

    def feed(self, chunk: bytes) -> list[Result]:
        return self._ask(lambda decoder: decoder.feed(chunk))

    def end_packet(self) -> list[Result]:
        return self._ask(lambda decoder: decoder.end_packet())

    def outgoing(self, now: float) -> bytes:
        return self._decoders[self.protocol].outgoing(now) if self.protocol else b""

    def farewell(self) -> bytes:
        return self._decoders[self.protocol].farewell() if self.protocol else b""

    def _ask(self, question: Callable[[Decoder], list[Result]]) -> list[Result]:
        if self.protocol:
            return question(self._decoders[self.protocol])
        for name, decoder in self._decoders.items():
            results = self._held[name] + question(decoder)
            # The text decoder has weighed several lines before it gives anything, be it only a complaint.
            if sum(isinstance(each, Sample) or name == "text" for each in results) >= SAMPLES_TO_RECOGNISE:
                self._decoders = {name: decoder}
                return results
            self._held[name] = results[-KEPT_RESULTS:]
        return []
