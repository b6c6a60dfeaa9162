"""A question that comes up over any screen. The screen under it goes on, but gets none of the wearer's controls."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial

from device.controls.bindings import Control
from ui.conversation.entry import Edit, PutCursor
from ui.conversation.messages import Typed
from ui.conversation.pointing import Pointed, Scrolled
from ui.hub.frontend import Picture
from ui.hub.questions import GO_ON, Question, moved

WEARERS = Control | Typed | Edit | PutCursor | Pointed | Scrolled  # the events that the wearer makes


@dataclass
class Interruption:
    question: Question  # its first choice changes nothing
    answered: Callable[[int], object]
    shortcuts: Mapping[Control, int] = field(default_factory=dict)
    place: int = 0

    @property
    def picture(self) -> Picture:
        return Picture(partial(self.question.paint, self.place), (self.question, self.place))

    def is_answered_by(self, event: object) -> bool:
        shortcut = {Control.STOP: 0, **self.shortcuts}.get(event) if isinstance(event, Control) else None
        place = moved(self.place, event, self.question.choices) if shortcut is None else shortcut
        self.place = self.place if place is None else place
        if answered := shortcut is not None or event in GO_ON or (isinstance(event, Pointed) and place is not None):
            self.answered(self.place)
        return answered
