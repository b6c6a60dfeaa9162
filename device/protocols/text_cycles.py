"""Gathers a sample that is printed over several lines, such as a line for each sensor, into one line."""

from collections import deque
from dataclasses import dataclass

from device.protocols.text_shapes import JSON, parse_line

MAX_LINES = 40  # of one sample
Key = tuple[str, ...]
DIVIDER: Key = ()  # a blank line, a rule or a title: anything with no number in it


@dataclass(frozen=True, slots=True)
class _Line:
    key: Key
    text: str

    @property
    def labelled(self) -> bool:
        return any(map(str.isalpha, "".join(self.key)))


@dataclass(frozen=True)
class Gathered:
    samples: list[str]
    lost: int = 0  # how many samples lacked a line


class Cycles:
    """A run of lines whose shapes come round again and again in one order is a sample."""

    def __init__(self) -> None:
        self._recent: deque[_Line] = deque(maxlen=2 * MAX_LINES + 1)
        self._heading = ""
        self._cycle: list[Key] = []
        self._pending: list[_Line] = []
        self._passed_over = 0

    def rewind(self) -> None:
        """Keep the cycle, to read a file again from its top."""
        self._recent.clear()
        self._heading, self._pending, self._passed_over = "", [], 0

    def gathers(self, key: Key) -> bool:
        return key in self._cycle

    def note_sample(self, key: Key, text: str) -> None:
        """A line that was a sample by itself may yet prove to be a part of one."""
        self._recent.append(_Line(key, self._headed(text)))

    def feed(self, text: str) -> Gathered | None:
        """None if the line is no part of a cycle."""
        parsed = parse_line(text := text.strip())
        if parsed is None or parsed[0].key[:1] == JSON:
            return None
        if not parsed[1] and text.endswith((":", "=")) and any(map(str.isalpha, text)):  # its values are to follow
            self._heading = text[-60:]
            return None
        if parsed[1] and self._heading:
            parsed = parse_line(text := self._headed(text)) or parsed
        line = _Line(parsed[0].key if parsed[1] else DIVIDER, text)
        if line.key == DIVIDER and self._recent and self._recent[-1].key == DIVIDER:
            return None
        self._recent.append(line)
        if line.key in self._cycle:
            return self._gather(line)
        return self._begin() if line.key != DIVIDER else None

    def _headed(self, text: str) -> str:
        heading, self._heading = self._heading, ""
        return f"{heading} {text}" if heading else text

    def _gather(self, line: _Line) -> Gathered:
        self._pending.append(line)
        if len(self._pending) > len(self._cycle):
            del self._pending[0]
            self._passed_over += 1
        if [each.key for each in self._pending] != self._cycle:
            return Gathered([])
        whole = Gathered([_joined(self._pending)], lost=-(-self._passed_over // len(self._cycle)))
        self._pending, self._passed_over = [], 0
        return whole

    def _begin(self) -> Gathered | None:
        """Adopts a new cycle if the latest line begins its third round, and returns its samples so far."""
        lines = list(self._recent)
        keys = [line.key for line in lines]
        for length in range(2, (len(keys) + 1) // 2):
            repeats = keys[-1] == keys[-1 - length] and keys[-2 * length - 1 : -length] == keys[-length - 1 :]
            if repeats and (cycle := _one_sample(lines[-length - 1 : -1])):
                self._cycle, self._pending = cycle, []
                rounds = [self._gather(line) for line in lines[-2 * length - 1 :] if line.key in cycle]
                self._passed_over = 0
                return Gathered([sample for each in rounds for sample in each.samples])
        return None


def _one_sample(lines: list[_Line]) -> list[Key]:
    """The keys of a round from where a sample begins, or none if these lines do not make a sample between them."""
    with_values = [line for line in lines if line.key != DIVIDER]
    several = [line for line in with_values if len(line.key) > 2]
    # A row of plain numbers is a sample already, as is a row that comes more often than its neighbours.
    if len(with_values) < 2 or len({line.key for line in several if line.labelled}) < len(several):
        return []
    keys = [line.key for line in lines]
    rounds = [keys[first:] + keys[:first] for first in range(len(keys))]
    if rounds.count(keys) > 1 or (len(with_values) * 2 == len(lines) and len(set(keys)) == 2):
        return []
    # Where labels do not tell every value apart, the names must not depend on where the port was opened.
    labels_tell = all(line.labelled for line in with_values) and _labels_differ(with_values)
    ending_in_divider = [each for each in rounds if each[-1] == DIVIDER]
    cycle = min(ending_in_divider) if ending_in_divider else keys if labels_tell else min(rounds)
    return [key for key in cycle if key != DIVIDER] if all(line.labelled for line in with_values) else cycle


def _labels_differ(lines: list[_Line]) -> bool:
    """Whether each value has the same name whichever line comes first."""
    names = []
    for first in range(len(lines)):
        parsed = parse_line(_joined(lines[first:] + lines[:first]))
        if not parsed or not parsed[0].labels:
            return False
        shift = sum(len(line.key) - 1 for line in lines[first:]) % len(parsed[1])
        names.append(parsed[0].labels[shift:] + parsed[0].labels[:shift])
    return len(set(names)) == 1


def _joined(lines: list[_Line]) -> str:
    return " | ".join(line.text for line in lines if line.key != DIVIDER)
