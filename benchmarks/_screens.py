"""Every screen of the window, by name, as something to paint. All signing and pictures are simulated."""

from collections import deque
from dataclasses import replace
from datetime import date
from functools import partial
from pathlib import Path

from benchmarks._step_screens import step_screens
from benchmarks._talk_screens import Paint, Screens, partner_screens, talk_screens
from calibration.notes import KeptNotes
from calibration.settings.preferences import Preferences
from device.camera.pictures import view_of
from device.camera.simulated import SHOWN_HAND, draw_picture
from device.controls.bindings import Control
from device.simulation.signer import SimulatedSigner
from device.source import CONNECTING, LinkChanged
from device.speech.events import VoiceChanged
from phrasebook.book import COMMITS, Phrase, Phrasebook
from phrasebook.lookup import Spelled
from phrasebook.ranking import search
from phrasebook.signed_values import Value
from phrasebook.slots import KINDS
from phrasebook.translator import Translation
from recognizer.base.model import load_base_model
from ui.conversation import machine
from ui.conversation.errands import Task
from ui.conversation.events import Ranked
from ui.conversation.menu import Back, Open, Pick, Row
from ui.conversation.menus import filling, learning, signed
from ui.conversation.menus.keyboard import vocabulary_of
from ui.conversation.messages import Typed
from ui.conversation.rules.choosing import open_menu
from ui.conversation.state import Outcome, Phase, State, World
from ui.drawing.canvas import Canvas
from ui.hub.frontend import Status
from ui.hud.icons.signs import SignIcons
from ui.hud.menu_screen import ICON_SIDE
from ui.hud.screens import Hints, draw
from ui.hud.status_bar import draw_status

ROWS_FOLLOWED = 24
UP = LinkChanged(True)
SCRIPTS = "Nguyễn pays ₹900. 你好，我是聋人。 안녕하세요 مرحبا بكم (2) שלום नमस्ते สวัสดี Привет 👍"  # noqa: RUF001
TYPED = {"amount": "1200", "date": "3/1", "time": "330"}


def all_screens(book: Phrasebook, own_icons: SignIcons | None = None) -> Screens:
    status, icons = _status(), SignIcons(load_base_model(), Path("none"), left_handed=False)
    for name, paint in (*_conversation(book, status, icons, own_icons or icons), *step_screens(book, status, icons)):
        yield name, partial(_with_status, paint, replace(status, listening=name.startswith("captions")))
    for name, troubled in {
        "a failed worker": replace(status, trouble="The voice failed: restarting"),
        "a low battery": replace(status, low_batteries={"glove": 0.1, "computer": 0.15}),
        "advice on the glove": replace(status, advice={"fit": "Open and close your hand"}),
    }.items():
        yield f"the status bar: {name}", partial(draw_status, status=troubled)
    yield from partner_screens()


def _with_status(paint: Paint, status: Status, canvas: Canvas) -> None:
    paint(canvas)
    draw_status(canvas, status)


def _status() -> Status:
    frames = SimulatedSigner().take(["RENT", "COST", "HOW", "MUCH"]).frames
    now, view = frames.times[-1], replace(view_of(draw_picture(SHOWN_HAND), None), warning="")
    pieces = deque(frames[row : row + 1] for row in range(len(frames)))
    return Status(now, "SIMULATED", UP, {"glove": UP, "camera": UP}, view, now, recent_frames=pieces)


def _conversation(book: Phrasebook, status: Status, icons: SignIcons, own_icons: SignIcons) -> Screens:
    """The state machine's work is done in painting, so that it is timed with the picture that it leads to."""
    books, phrases = {"apartment": book, "doctor": book}, book.phrases
    world = World(
        books, date.today(), frozenset({"apartment"}), True, True, True, has_window=True, tasks=frozenset(Task)
    )
    world = replace(world, can_caption=True, kept_notes=(KeptNotes("2027-03-01-143000", "12 Maple Street"),))
    wearer = Preferences(details={"my_name": "Your Name"}, words=["Maple Street"], to_teach=["Is there a gym?"])
    fresh = State(world, wearer, link=UP, voice=VoiceChanged("piper", True))
    ready = replace(fresh, said=(Pick.of(max(phrases, key=lambda each: len(each.text))),), outcome=Outcome.SPOKEN)

    for sign in book.signs if own_icons is not icons else ():  # as the conversation does when it starts
        own_icons.icon(sign, ICON_SIDE)
    search(phrases, "")
    vocabulary_of(fresh)

    def after(state: State, event: object = None, hints: Hints | None = None) -> Paint:
        hints = hints or Hints(icons=own_icons)
        return lambda canvas: draw(machine.step(state, event, 0.0)[0], status, hints, canvas)

    yield "ready, for a first try", after(fresh, hints=Hints(to_try="RENT COST", icons=icons))
    yield "ready, in the demo", after(fresh, hints=Hints(simulated_next="How much is the rent?"))
    yield "ready, with a fault", after(replace(fresh, notice="That take was lost: the glove was unplugged"))
    yield "ready, while the sensors start", after(replace(fresh, link=CONNECTING))
    yield "ready, with news", after(replace(ready, news="Learned: Is there a gym?", keeping_notes=True))
    yield "ready, with no speaker", after(replace(ready, has_output=False))
    yield "ready, with no sensor", partial(draw, replace(fresh, link=LinkChanged(False)), Status(link=None), Hints())
    yield "spelling", after(ready, Control.SPELL)
    for phase in Phase.READY, Phase.SIGNING, Phase.DECODING, Phase.BROKEN, Phase.SPEAKING, Phase.UNSPOKEN:
        notice = "the glove was unplugged" * (phase is Phase.BROKEN) + "no speaker" * (phase is Phase.UNSPOKEN)
        yield phase.name.lower(), after(replace(ready, phase=phase, speech_seconds=9, notice=notice))
    yield "typing", after(ready, Typed("Is it qui"))
    typing = machine.step(ready, Typed("Is it qui"), 0.0)[0]
    yield "typing, with the keys on the screen", after(replace(typing, at_keyboard=False))
    by_dial = replace(ready, world=replace(world, has_own_controls=True))
    yield "typing, by dial", after(machine.step(by_dial, Typed(""), 0.0)[0], Control.NEXT)
    yield "typing, with a slip", after(ready, Typed("Can I see it tommorow "))
    yield "typing, in many scripts", after(ready, Typed(SCRIPTS))
    found = tuple(each.text for each in (*search(phrases, "rent"), *phrases)[:5])
    ranked, decoding = Ranked(0, Translation((("RENT",),), found, rejected=False)), replace(ready, phase=Phase.DECODING)
    yield "the list", after(decoding, ranked)
    yield "the list, not sure", after(decoding, Ranked(0, replace(ranked.translation, rejected=True)))
    pictured = replace(decoding, preferences=Preferences(icons=True))
    largest = replace(decoding, preferences=Preferences(text_size="largest"))
    yield "the list, with icons", after(pictured, ranked)
    yield "the list, in the largest text", after(largest, ranked)
    yield "the list, with moving icons", after(pictured, ranked, Hints(icons=icons))
    untaught = replace(decoding, world=replace(world, signing_books=frozenset()))
    yield "the list, with nothing taught", after(untaught, ranked)
    gapped = tuple(each.text for each in phrases if "{amount}" in each.text or "{name}" in each.text)[:5]
    values = Translation((("RENT",),), gapped, False, ("NINE", "HUNDRED"), spelled=(Spelled.reading("MAPLE"),))
    yield "the list, with a signed number and word", after(decoding, Ranked(0, values))
    yield from talk_screens(ready, ranked, status)

    def menus(state: State, opening: Open, depth: int = 0, slot: str = "") -> Screens:
        name = f"menu: {opening.build.__name__.replace('_', ' ')}" + f", {slot}, step {depth + 1}" * bool(slot)
        yield name, lambda canvas: draw(open_menu(state, opening)[0], status, Hints(), canvas)
        opened = open_menu(state, opening)[0]
        if opened.menus[-1].typing:
            yield f"{name}, typed", after(opened, Typed(TYPED.get(slot, "rent")))
        onward = [row.does for row in opened.menus[-1].rows if isinstance(row.does, Open)]
        for further in onward[:ROWS_FOLLOWED] if depth < 3 else ():
            yield from menus(opened, further, depth + 1, slot)

    choosing, listed = replace(ready, phase=Phase.CHOOSING), machine.step(decoding, ranked, 0.0)[0]
    promise = next((each for each in phrases if COMMITS in each.tags), phrases[0])
    yield from menus(listed, listed.menus[-1].rows[-1].does)
    yield from menus(
        choosing, Open(learning.offer, (promise, Pick.of(promise).draft, f"Spoken: {Pick.of(promise).shown}"))
    )
    yield from menus(choosing, Open(filling.confirming, (Pick.of(promise),)))
    yield from menus(choosing, Open(filling.spelled, (filling.WORD_ALONE, Spelled.reading("MAPLE", "MAPE"))))
    rent = Pick.of(Phrase("Is the rent {amount} a month?", ()))
    yield from menus(choosing, Open(signed.number, (rent, Value("amount", "1,250 dollars", "1250"), ())))
    yield from menus(choosing, Open(signed.which_phrase, ([Row(rent.shown, Back())] * 2,)))
    for kind in KINDS:
        phrase = next((each for each in phrases if f" {{{kind}}}" in each.text), Phrase(f"It is {{{kind}}}.", ()))
        yield from menus(choosing, Open(filling.slot_values, (Pick.of(phrase),)), slot=kind)
