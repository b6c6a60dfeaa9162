"""What the wearer has chosen about the conversation, and what they have told it of themselves."""

from dataclasses import dataclass, field

from device.speech.voice import Voice

TEXT_SIZES = {"normal": 32, "large": 42, "largest": 54}


@dataclass(frozen=True)
class Preferences:
    book: str = "apartment"
    voice: str = "piper"
    speed: float = 1.0
    volume: float = 1.0
    listen_back: bool = False
    say_as: dict[str, str] = field(default_factory=dict)
    text_size: str = "normal"
    icons: bool = False
    details: dict[str, str] = field(default_factory=dict)  # by slot, such as my_name
    words: list[str] = field(default_factory=list)  # names and streets that they spell
    must_ask: dict[str, list[str]] = field(default_factory=dict)  # by book, in place of the book's own
    to_teach: list[str] = field(default_factory=list)

    @property
    def speech(self) -> Voice:
        return Voice(self.voice, self.speed, self.volume, self.say_as, self.listen_back)
