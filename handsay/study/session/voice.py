"""Holds a task back until the voice can speak. Otherwise its loading would count against the first turn."""

from device.speech.events import OutputChanged, VoiceChanged
from ui.drawing.canvas import Canvas
from ui.drawing.style import CONTENT, HUGE
from ui.hub.dialogue import Dialogue

PATIENCE_SECONDS = 60  # a voice that will not load is then reported by the conversation
GLANCE_SECONDS = 0.05


def await_voice(dialogue: Dialogue) -> None:
    """The voice's events are put back afterwards, since the conversation needs them too."""
    hub = dialogue.hub
    deadline = hub.status.now + PATIENCE_SECONDS
    while hub.status.now < deadline and not any(map(_says_ready, dialogue.overheard)):
        dialogue.watch(_draw, GLANCE_SECONDS)
    hub.put_back([each for each in dialogue.overheard if isinstance(each, VoiceChanged | OutputChanged)])


def _says_ready(event: object) -> bool:
    return isinstance(event, VoiceChanged) and event.ready


def _draw(canvas: Canvas) -> None:
    canvas.text("One moment", CONTENT, HUGE)
