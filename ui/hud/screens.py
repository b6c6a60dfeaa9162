"""A screen for each phase of the conversation."""

from dataclasses import dataclass

from pygame import Rect

from calibration.settings.preferences import TEXT_SIZES
from device.controls.bindings import Control
from device.source import CONNECTING, ButtonPressed
from ui.conversation.errands import Task
from ui.conversation.menus.filling import WORD_ALONE
from ui.conversation.menus.talking import is_big_text, is_reading
from ui.conversation.messages import Typed
from ui.conversation.pointing import Pointed
from ui.conversation.state import READ_ALL, Outcome, Phase, State
from ui.drawing.canvas import Canvas, as_shown
from ui.drawing.style import (
    BODY,
    BUTTONS,
    CAUTION,
    CONTENT,
    FAULT,
    FOOTER,
    GOOD,
    GROUND,
    HUGE,
    LARGE,
    LARGER,
    MARGIN,
    POSTER,
    QUIET,
    SMALL,
    TEXT,
    TINY,
    WHOLE,
    cut_bottom,
    cut_left,
    cut_top,
    side_by_side,
)
from ui.hub.frontend import LIST_KEYS, SIGNING_KEYS, Status
from ui.hud.editor_screen import draw_editor
from ui.hud.icons.signs import SignIcons
from ui.hud.menu_screen import draw_menu
from ui.hud.sign_row import draw_signs
from ui.hud.talk_screen import draw_big_text, draw_conversation, draw_question, draw_talk
from ui.hud.traces import draw_sensors
from ui.hud.wording import plainly

KEYS = {
    Phase.SIGNING: SIGNING_KEYS,
    Phase.BROKEN: ("Backspace: start again", "Esc: close"),
    Phase.SPEAKING: ("Esc: stop",),
    Phase.UNSPOKEN: ("Ctrl+R: say again", "Esc: close"),
}
EDITOR_KEYS = ("Enter: choose", "Tab: use the first word", "Up, Down: move", "Esc: close")
TYPING_HEIGHT = 44


@dataclass(frozen=True)
class Hints:
    simulated_next: str = ""  # the phrase that the simulated signer will make
    to_try: str = ""  # signs for a first go
    progress: str = ""  # how much of the book is taught
    icons: SignIcons | None = None


def is_moving(state: State, hints: Hints) -> bool:
    """Whether the picture changes while the state does not."""
    trying = state.phase is Phase.READY and hints.to_try and not state.text
    pictured = trying or (state.phase is Phase.CHOOSING and state.preferences.icons)
    return state.phase in (Phase.SIGNING, Phase.SPEAKING) or bool(pictured and hints.icons and hints.icons.moving)


def draw(state: State, status: Status, hints: Hints, canvas: Canvas) -> None:
    size = TEXT_SIZES[state.preferences.text_size]
    match state.phase:
        case Phase.READY:
            _ready(canvas, CONTENT, state, status, hints, size)
        case Phase.SIGNING | Phase.DECODING:
            _signing(canvas, draw_question(canvas, CONTENT, state.talk), state, status)
        case Phase.BROKEN:
            canvas.title("Signing lost", FAULT)
            canvas.notice(plainly(state.notice), CONTENT)
            canvas.buttons([("Close", Control.STOP), ("Sign again", Control.RESTART)], 0)
        case Phase.CHOOSING if is_reading(state.menus[-1]):
            draw_conversation(canvas, state.menus[-1], state.talk, size)
        case Phase.CHOOSING if is_big_text(state.menus[-1]):
            draw_big_text(canvas, state.menus[-1], status)
        case Phase.CHOOSING if state.menus[-1].typing:
            area = draw_question(canvas, WHOLE, state.talk)
            draw_editor(canvas, area, state.menus[-1], state.editor, size, state.at_keyboard)
        case Phase.CHOOSING:
            icons = hints.icons if state.preferences.icons else None
            draw_menu(canvas, draw_question(canvas, WHOLE, state.talk), state.menus[-1], size, icons, status)
        case Phase.SPEAKING:
            _speaking(canvas, state, status.now)
        case Phase.UNSPOKEN:
            _unspoken(canvas, state)
    _footer(canvas, state, status)


def _footer(canvas: Canvas, state: State, status: Status) -> None:
    if not state.has_output:
        canvas.strip("No speaker. Nobody can hear you", FOOTER, FAULT)
    elif status.listening and state.talk.captions.note:
        canvas.strip(state.talk.captions.note, FOOTER, CAUTION)
    else:
        keys = _keys(state, status) if status.key_hints else ()
        canvas.footer("Keeping notes" if state.keeping_notes else "", *keys)


def _keys(state: State, status: Status) -> tuple[str, ...]:
    """Only those that do something now."""
    if state.phase is Phase.READY:
        sign = "Space: sign" if _can_sign(state, status) else ""
        return sign, "Down: move", "Ctrl+R: say again" if state.said else "", "Ctrl+Q: quit"
    if state.phase is not Phase.CHOOSING:
        return KEYS.get(state.phase, ())
    if state.menus[-1].misspelled is not None:
        return EDITOR_KEYS
    return *LIST_KEYS, "Esc: close", "Or just type" if state.menus[-1].typing_opens else ""


def _can_sign(state: State, status: Status) -> bool:
    """In a study there may be no sensor, and a wizard who answers."""
    return bool(status.link or state.link.up)


def _offers(canvas: Canvas, state: State, plain: tuple[str, Control] | None, *more: tuple[str, Control]) -> None:
    """What a plain press does comes first, and has the highlight until the dial moves it."""
    first = [plain] if plain else []
    labels = [offer for offer in state.offers if offer != state.talk.phrase_to_offer]  # that has a place of its own
    offers = [(offer, Pointed(place, offer)) for place, offer in enumerate(labels)]
    highlighted = len(first) + state.offers.index(state.offer) if state.offer else 0 if plain else None
    canvas.buttons([*first, *offers, *more], highlighted)


def _ready(canvas: Canvas, area: Rect, state: State, status: Status, hints: Hints, size: int) -> None:
    canvas.title("Ready")
    area, field = cut_bottom(area, TYPING_HEIGHT)
    if phrase := state.talk.phrase_to_offer:
        canvas.button(f"Say: {phrase}", field, Pointed(len(state.offers) - 1, phrase), state.offer == phrase, SMALL)
    else:
        canvas.outline(field)
        canvas.text("Type here to speak", field.inflate(-2 * MARGIN, 0), BODY, QUIET, left=True)
        canvas.target(field, Typed(""))
    (_talking if state.talk.is_two_sided else _alone)(canvas, area, state, status, hints, size)
    _offers(canvas, state, ("Sign", Control.PRESS) if _can_sign(state, status) else None)


def _talking(canvas: Canvas, area: Rect, state: State, status: Status, hints: Hints, size: int) -> None:
    """The ready screen with the conversation on it."""
    lost_link = state.link.reason if status.link and state.link.is_lost else ""
    unheard = Outcome.UNHEARD if state.outcome is Outcome.UNHEARD else ""
    if fault := state.notice or lost_link or unheard:
        top, area = cut_top(area, 56)
        canvas.strip(as_shown(plainly(fault)), top, FAULT, SMALL)
    elif state.news:
        top, area = cut_top(area, 48)
        canvas.text(state.news, top, SMALL, GOOD)
    elif hints.simulated_next:
        top, area = cut_top(area, 96)
        _picker(canvas, top, hints.simulated_next)
    read_all = next((Pointed(*offer) for offer in enumerate(state.offers) if READ_ALL in offer), None)
    canvas.target(area.inflate(MARGIN, 0), read_all)  # wider, so that its outline does not touch the words
    canvas.swipes = read_all, None
    if draw_talk(canvas, area, state.talk, size):
        canvas.text("There is more above", area.move_to(height=24, width=170).move_to(right=area.right), TINY, QUIET)


def _alone(canvas: Canvas, area: Rect, state: State, status: Status, hints: Hints, size: int) -> None:
    """The ready screen until the partner has said anything."""
    middle, below = cut_bottom(area, 90 if state.text else 28)
    if state.notice:
        canvas.notice(plainly(state.notice), middle)
    elif state.news:
        canvas.text(state.news, middle, LARGER)
    elif not _can_sign(state, status):
        words, advice = cut_bottom(middle, 56)
        canvas.text("Type, or pick a phrase", words, LARGER)
        if Task.CHOOSE_CAMERA in state.world.tasks:
            canvas.text("To sign, set up a camera or a glove in the Menu.", advice, SMALL, QUIET)
    elif state.link == CONNECTING:
        canvas.text("One moment", middle, HUGE, QUIET)
    elif not state.link.up:
        canvas.notice(state.link.reason, middle)
    elif hints.simulated_next:
        _picker(canvas, middle, hints.simulated_next)
    elif hints.to_try and not state.text:
        words, signs = cut_top(middle, 36)
        canvas.text("Try it. Press Sign, then sign this:", words, BODY)
        draw_signs(canvas, signs, hints.to_try.split(), hints.icons, status.now)
    else:
        canvas.text("Press Sign to start", middle, HUGE)
    voice = state.voice
    if state.text:
        label, text = cut_top(below, 18)
        failed = state.outcome in (Outcome.UNHEARD, Outcome.FAILED)
        canvas.text(state.outcome or "", label, TINY, FAULT if failed else QUIET, bold=True)
        canvas.text(state.text, text, size)
    elif voice is None or not voice.ready:
        canvas.text(voice.note if voice else "The voice is loading", below, SMALL, QUIET)
    else:
        canvas.text("I am using the computer's own voice" if voice.note else hints.progress, below, SMALL, QUIET)


def _picker(canvas: Canvas, area: Rect, phrase: str) -> None:
    words, area = cut_top(area, 28)
    canvas.text("The simulated signer will sign:", words, SMALL, QUIET)
    left, middle, right = side_by_side(area, [1, 10, 1])
    canvas.text(phrase, middle, LARGER)
    for name, cell in (("left", left), ("right", right)):
        box = cell.move_to(height=min(72, cell.height)).move_to(center=cell.center)
        canvas.button("", box, ButtonPressed(f"keyboard: {name}"), repeats=True)
        canvas.symbol(name, box.center, 28)


def _signing(canvas: Canvas, area: Rect, state: State, status: Status) -> None:
    working = state.phase is Phase.DECODING
    seconds = f"  {status.now - state.since:.0f} s"
    canvas.title("One moment" if working else ("Spell now" if state.spelling else "Sign now") + seconds)
    above, below = cut_bottom(area, 48)
    draw_sensors(canvas, above, status)
    if not working:
        spelled = state.spelling.shown if state.spelling and state.spelling is not WORD_ALONE else ""
        canvas.text(status.performing or spelled or "Press Done when you finish", below, LARGE)
        _offers(canvas, state, ("Done", Control.PRESS), ("Cancel", Control.STOP))


def _speaking(canvas: Canvas, state: State, now: float) -> None:
    canvas.title(*(("Speaking", GOOD) if state.speech_seconds else ("No sound yet", CAUTION)))
    text, below = cut_bottom(draw_question(canvas, CONTENT, state.talk), 28)
    canvas.text(state.text, text, HUGE)
    progress, volume = side_by_side(below, [4, 1], MARGIN)
    canvas.text(f"Volume {state.preferences.volume:.0%}", volume, SMALL, QUIET)
    if state.speech_seconds:
        canvas.bar(progress, (now - state.since) / state.speech_seconds, GOOD)
    else:
        downloading = state.voice and not state.voice.ready
        canvas.text(state.voice.note if state.voice and downloading else "Wait for the voice", progress, SMALL, QUIET)
    stop, typed = cut_left(BUTTONS, 140)  # where "Sign" will be, so that a late click cannot say anything
    canvas.button("Stop", stop, Control.STOP, highlighted=True)
    canvas.text(state.entry[-40:], typed.inflate(-MARGIN, 0), BODY, QUIET, left=True)


def _unspoken(canvas: Canvas, state: State) -> None:
    canvas.title("Not spoken", FAULT)
    card, below = cut_bottom(CONTENT, 44)
    canvas.fill(card, TEXT)
    canvas.text(state.text, card.inflate(-2 * MARGIN, -MARGIN), POSTER, GROUND, bold=True)
    canvas.text(f"Show them this text. ({state.notice})", below, SMALL, FAULT)
    _offers(canvas, state, ("Close", Control.STOP))
