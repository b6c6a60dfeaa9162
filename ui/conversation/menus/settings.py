"""What can be changed in the middle of a conversation."""

from collections.abc import Sequence
from typing import Any

from calibration.settings.preferences import TEXT_SIZES
from device.speech.voice import VOICES
from ui.conversation.menu import Change, Menu, Open, Row
from ui.conversation.state import State

VOLUMES, SPEEDS = (1.0, 0.75, 0.5, 0.25), (1.0, 1.15, 1.3, 0.7, 0.85)


def settings(state: State) -> Menu:
    now = state.preferences

    def stepping(label: str, name: str, values: Sequence[Any]) -> Row:
        place = values.index(getattr(now, name)) if getattr(now, name) in values else -1
        return Row(label, Change.setting(name, values[(place + 1) % len(values)]))

    return Menu.of(
        "SETTINGS",
        stepping(f"Volume: {now.volume:.0%}", "volume", VOLUMES),
        stepping(f"Speed: {now.speed:.0%}", "speed", SPEEDS),
        Row(f"Voice: {VOICES[now.voice]}", Open(voices)),
        stepping(f"Text: {now.text_size}", "text_size", list(TEXT_SIZES)),
        stepping(f"Sign icons: {'on' if now.icons else 'off'}", "icons", (False, True)),
        stepping(f"Check by microphone: {'on' if now.listen_back else 'off'}", "listen_back", (False, True)),
    )


def voices(state: State) -> Menu:
    now = state.preferences
    rows = (Row(title, Change.setting("voice", name)) for name, title in VOICES.items())
    return Menu.of("VOICE", *rows, heading=f"Now: {VOICES[now.voice]}")


def books(state: State) -> Menu:
    rows = (Row(name, Change.setting("book", name, closes=f"Book: {name}")) for name in state.world.books)
    return Menu.of("BOOK", *rows, heading="Which phrases do you need?")
