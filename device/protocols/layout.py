"""What the values of a line of text mean."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from device.protocols.decoder import Battery, Result, Sample

CLOCK = re.compile(r"(time|timestamp|ts|t)_(s|ms|us)|time|timestamp|ts|millis|micros|ms")
BUTTON = re.compile(r"(button|btn).*")
BATTERY = re.compile(r"v?bat(t|tery)?(_.*)?")
UNUSED = re.compile(r"-|seq|sequence|counter")
EMPTY_VOLTS, FULL_VOLTS = 3.3, 4.2  # of one lithium cell


@dataclass(frozen=True)
class Layout:
    """What a settings file says of a text glove."""

    channels: tuple[str, ...] = ()  # a name for each value of a line, in place of any labels
    scale: Mapping[str, float] = field(default_factory=dict)
    offset: Mapping[str, float] = field(default_factory=dict)  # subtracted before scaling


class Meaning:
    """Sorts one shape's values into channels, the clock, buttons and the battery, by their names."""

    def __init__(self, names: Sequence[str], layout: Layout) -> None:
        def places(role: re.Pattern[str]) -> list[int]:
            return [place for place, name in enumerate(names) if role.fullmatch(name)]

        self._clocks, self._batteries = places(CLOCK), places(BATTERY)
        self._buttons = [(place, names[place]) for place in places(BUTTON)]
        others = {*self._clocks, *self._batteries, *places(BUTTON), *places(UNUSED)}
        self._readings = [
            (place, layout.offset.get(name, 0.0), layout.scale.get(name, 1.0))
            for place, name in enumerate(names)
            if place not in others
        ]
        self.channels = tuple(names[place] for place, _, _ in self._readings)
        self._as_sent = not (others or layout.scale or layout.offset)
        self._released: dict[int, float] = {}

    def results(self, values: Sequence[float]) -> list[Result]:
        if self._as_sent:
            return [Sample(self.channels, tuple(values))]
        readings = tuple((values[place] - offset) * scale for place, offset, scale in self._readings)
        # A button with a pull-up reads 1 until it is pressed, so whatever it reads first is taken as released.
        held = frozenset(
            name for place, name in self._buttons if values[place] != self._released.setdefault(place, values[place])
        )
        sample = Sample(self.channels, readings, values[self._clocks[0]] if self._clocks else None, held)
        return [sample, *self.battery(values)]

    def battery(self, values: Sequence[float]) -> list[Result]:
        """From a percentage, or from one cell's volts or millivolts."""
        for level in (values[place] for place in self._batteries):
            volts = level / 1000 if level > 2500 else level
            if 2.5 < volts < 4.5 and (level > 2500 or level != round(level)):
                return [Battery(min(max((volts - EMPTY_VOLTS) / (FULL_VOLTS - EMPTY_VOLTS), 0.0), 1.0))]
            if 0 <= level <= 100:
                return [Battery(level if 0 < level < 1 else level / 100)]
        return []
