"""A participant's events, gathered into turns. A turn runs from a start press until speech ends or is given up."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from device.data.frames import Frames
from handsay.study.record import Event, Record

AFTER_A_TASK = ("rating", "task_ended", "consent")


@dataclass
class Turn:
    """Times are on the participant's clock, and None for what never happened."""

    number: int
    task: str
    condition: str
    started: float
    restarts: int = 0
    last_started: float = 0.0  # the start of the take that counts, after any restarts
    stopped: float | None = None
    answered: float | None = None  # by the wizard, who may answer before the stop press
    listed: float | None = None
    chosen: float | None = None
    sounded: float | None = None
    ended: float | None = None
    cut_off: bool = True  # the task or the sitting ended before the turn did

    meant: str = ""  # the wizard's phrase; empty for "not understood", or with the recognizer alone
    new_phrase: bool = False  # the wizard wrote it, since the book lacks it
    signs: str = ""  # those really used, as the wizard noted or the researcher corrected them
    seeded: str = ""  # "lower" or "missing", if an error was put in on purpose
    phrases: list[str] = field(default_factory=list)  # as listed
    rank: int | None = None  # the chosen phrase's place in that list, from 1
    picked: str = ""  # the chosen phrase as the book has it; in early records, as it was listed
    said: str = ""
    shadow_signs: str | None = None  # None without a model
    shadow_phrases: list[str] = field(default_factory=list)

    @property
    def signing_time(self) -> tuple[float, float]:
        return self.last_started, self.stopped or self.last_started

    def frames_in(self, record: Record) -> Frames | None:
        return record.frames(self.number, *self.signing_time)

    @property
    def missed(self) -> bool:
        """A list was shown, and the participant took nothing from it."""
        return self.listed is not None and self.rank is None and not self.cut_off


def turns_in(events: Iterable[Event]) -> list[Turn]:
    """Events that belong to a turn have its number. Of two corrections, the later one counts."""
    turns: dict[int, Turn] = {}
    # Early records do not say which turns were cut off. There, a task's last turn counts if it had no list.
    unlisted: Turn | None = None
    for event in events:
        turn = gather(turns, event)
        if event.kind == "ended" and "cut_off" not in event.data and turn and turn.listed is None:
            unlisted, turn.cut_off = turn, True
        elif event.kind == "started" and unlisted:
            unlisted.cut_off, unlisted = False, None
        elif event.kind in AFTER_A_TASK:
            unlisted = None
    return list(turns.values())


def gather(turns: dict[int, Turn], event: Event) -> Turn | None:
    """Bring the turns, by their numbers, up to date with one more event. Returns the turn that it belongs to."""
    data, time = event.data, event.time
    if event.kind == "started":
        turns[data["turn"]] = Turn(data["turn"], data["task"], data["condition"], time, last_started=time)
    if turn := turns.get(data.get("turn", -1)):
        _apply(turn, event)
    return turn


def _apply(turn: Turn, event: Event) -> None:
    data, time = event.data, event.time
    match event.kind:
        case "restarted":
            turn.restarts, turn.last_started = turn.restarts + 1, time
            turn.stopped = turn.answered = turn.listed = turn.chosen = turn.rank = turn.shadow_signs = None
            turn.meant, turn.new_phrase, turn.seeded, turn.picked = "", False, "", ""
            turn.phrases, turn.shadow_phrases = [], []
        case "stopped":
            turn.stopped = time
        case "answered":
            turn.answered, turn.meant, turn.new_phrase = time, data["text"], data["new"]
        case "seeded":
            turn.seeded = data["error"]
        case "shadow":
            turn.shadow_signs, turn.shadow_phrases = data["signs"], data["phrases"]
        case "listed":
            turn.listed, turn.phrases = time, data["phrases"]
        case "chosen":
            turn.chosen, turn.rank = time, data["rank"]
            turn.picked = data.get("text") or "".join(turn.phrases[data["rank"] - 1 : data["rank"]])
        case "sounded":
            turn.sounded, turn.said = turn.sounded or time, data["text"]
        case "ended":
            turn.ended, turn.cut_off = time, data.get("cut_off", False)
        case "glossed":
            turn.signs = data["signs"]
