"""The screens that show what the partner said, and the partner's own window. The talk is made up."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial, reduce

from device.captions.events import Caption, CaptionsChanged, Listening
from device.controls.bindings import Control
from ui.conversation import machine
from ui.conversation.events import Ranked
from ui.conversation.messages import Replied, Typed
from ui.conversation.pointing import Pointed
from ui.conversation.state import MENU, READ_ALL, SHOW_BIG, Phase, State
from ui.conversation.talk import Kind, Line, Talk
from ui.drawing.canvas import Canvas
from ui.hub.frontend import Status
from ui.hud.partner import Reply, draw_partner
from ui.hud.screens import Hints, draw
from ui.hud.talk_screen import LISTENING

Paint = Callable[[Canvas], None]
Screens = Iterator[tuple[str, Paint]]
ON = CaptionsChanged(Listening.ON)
EARLIER = (
    Line(Kind.SAID, "Is there a laundry in the building?"),
    Line(Kind.REPLY, "Yes, in the basement. It takes cards, and it is open from seven in the morning until ten."),
    Line(Kind.SAID, "How much is the rent?"),
)
ANSWER = Caption("It's $1,450 a month, and that includes water. When would you want to move in?", final=True)
GOING_ON = Caption("Because the people who live here now are", final=False)


def talk_screens(ready: State, ranked: Ranked, status: Status) -> Screens:
    listening = replace(status, listening=True)

    def stepped(state: State, *events: object) -> State:
        return reduce(lambda now, event: machine.step(now, event, 0.0)[0], events, state)

    def after(state: State, *events: object) -> Paint:
        return lambda canvas: draw(stepped(state, *events), listening, Hints(), canvas)

    talking = stepped(replace(ready, talk=Talk(EARLIER * 100, ON)), ANSWER, GOING_ON)
    read_all, big, menu = (Pointed(talking.offers.index(offer), offer) for offer in (READ_ALL, SHOW_BIG, MENU))
    yield "a typed reply", after(replace(ready, talk=Talk(EARLIER[:1])), Replied(EARLIER[1].text))
    yield "starting captions", after(ready, CaptionsChanged(Listening.STARTING, "Downloading: 40%"))
    yield "captions, just on", after(ready, ON)
    yield "captions", after(talking, Control.PREVIOUS)
    yield "captions, read again", after(talking, read_all, *[Control.PREVIOUS] * 3)
    yield "captions, while signing", after(talking, Control.PRESS)
    yield "captions, over the list", after(replace(talking, phase=Phase.DECODING), ranked)
    yield "captions, while typing", after(talking, Typed("In Marc"))
    yield "captions, over the keys", after(talking, Typed(""))
    largest = replace(talking, preferences=talking.preferences.changed(text_size="largest"))
    yield "captions, in the largest text", after(largest)
    yield "captions, over the menu", after(talking, menu)
    yield "captions, while speaking", after(replace(talking, phase=Phase.SPEAKING, speech_seconds=9))
    yield "captions, and big text", after(talking, big)


def partner_screens() -> Screens:
    for name, (notice, reply) in {
        "the partner's window": (LISTENING[False], Reply("$1450")),
        "the partner's window, with letters": ("", Reply(sent="Yes", letters=True)),
    }.items():
        yield name, partial(draw_partner, phrase=EARLIER[2].text, notice=notice, reply=reply, typing=False)
